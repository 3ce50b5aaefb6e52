flipbook_tests(NEEDS sceneplay)
