flipbook_part(scenery USES cutscene text)
