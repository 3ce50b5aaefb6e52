flipbook_tests(LINKS flipbook_script)
flipbook_add_folders()
