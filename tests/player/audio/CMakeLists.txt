flipbook_tests(LINKS flipbook_audio)
