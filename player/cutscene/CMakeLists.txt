flipbook_part(cutscene USES timeline script text)
