flipbook_tests(LINKS flipbook_pack)
