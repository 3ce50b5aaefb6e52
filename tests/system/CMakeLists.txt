flipbook_tests(LINKS flipbook_store)
