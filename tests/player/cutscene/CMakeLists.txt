flipbook_tests(LINKS flipbook_api)
