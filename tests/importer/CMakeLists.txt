flipbook_tests(LINKS flipbook_upkeep NEEDS sceneimport)
