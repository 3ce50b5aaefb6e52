flipbook_part(picture USES timeline text)
