add_subdirectory(png)
flipbook_part(write SMALL USES png_writer pack script system)
