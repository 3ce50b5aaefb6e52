flipbook_part(picture SMALL USES clips text)
