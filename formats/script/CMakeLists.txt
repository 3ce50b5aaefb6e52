flipbook_part(script SMALL USES formats)
