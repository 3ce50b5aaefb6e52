add_subdirectory(units)
flipbook_part(cli USES formats units)
