add_subdirectory(units)
flipbook_part(common USES formats platform units write)
