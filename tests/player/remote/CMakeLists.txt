flipbook_tests(LINKS flipbook::player NEEDS sceneimport)
