add_subdirectory(exchange)
flipbook_part(translation USES exchange units write)
