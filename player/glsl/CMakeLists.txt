flipbook_part(glsl SMALL)
