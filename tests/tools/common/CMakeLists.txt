flipbook_tests(LINKS flipbook_cli)
