flipbook_part(scenery SMALL USES cutscene text)
