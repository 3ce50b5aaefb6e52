flipbook_tests(LINKS flipbook::player)
