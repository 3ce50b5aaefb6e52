flipbook_tests(LINKS flipbook_check NEEDS sceneplay)
