flipbook_part(picture USES clips text)
