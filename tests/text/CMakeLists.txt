flipbook_tests(LINKS flipbook_text)
