flipbook_tests(LINKS flipbook::player flipbook_offscreen flipbook_glad)
