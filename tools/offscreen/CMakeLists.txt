flipbook_part(offscreen USES gl headless LINKS flipbook_glad)
