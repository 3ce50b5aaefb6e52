flipbook_tests(LINKS flipbook_script)
