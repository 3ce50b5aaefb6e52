flipbook_tests(LINKS flipbook_engine)
