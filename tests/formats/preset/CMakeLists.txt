flipbook_tests(LINKS flipbook_preset)
