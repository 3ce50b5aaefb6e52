flipbook_part(timeline USES formats image preset)
