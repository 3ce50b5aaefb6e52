flipbook_part(cutscene SMALL USES timeline script text)
