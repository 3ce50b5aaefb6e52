add_subdirectory(units)
flipbook_part(common SMALL USES formats platform units write)
