flipbook_part(engine USES director picture scenery audio)
