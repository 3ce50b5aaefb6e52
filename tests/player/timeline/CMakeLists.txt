flipbook_tests(LINKS flipbook_clips)
