flipbook_part(timeline USES formats preset)
