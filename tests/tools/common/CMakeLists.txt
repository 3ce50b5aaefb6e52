flipbook_tests(LINKS flipbook_common)
