flipbook_part(store USES formats)
