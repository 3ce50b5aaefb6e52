flipbook_part(director USES timeline cutscene)
