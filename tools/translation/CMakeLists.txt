add_subdirectory(exchange)
flipbook_part(translation SMALL USES exchange units write)
