flipbook_tests(LINKS flipbook_packer flipbook::player NEEDS sceneimport sceneplay)
