flipbook_tests(NEEDS sceneplay sceneimport)
