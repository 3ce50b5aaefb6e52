flipbook_tests(LINKS flipbook_formats NEEDS sceneplay sceneimport)
