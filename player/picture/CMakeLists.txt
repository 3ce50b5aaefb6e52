flipbook_part(picture USES timeline frames text)
