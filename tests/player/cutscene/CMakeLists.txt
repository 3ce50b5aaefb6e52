flipbook_tests(LINKS flipbook_check)
