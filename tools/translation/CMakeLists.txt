flipbook_part(translation USES write)
