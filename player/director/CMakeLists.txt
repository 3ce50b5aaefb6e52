flipbook_part(director SMALL USES timeline cutscene)
