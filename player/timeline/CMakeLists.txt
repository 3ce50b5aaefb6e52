flipbook_part(timeline USES clips preset)
