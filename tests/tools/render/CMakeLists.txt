flipbook_tests(LINKS flipbook_export NEEDS sceneplay sceneimport)
