flipbook_tests(NEEDS sceneplay sceneimport)
flipbook_add_folders()
