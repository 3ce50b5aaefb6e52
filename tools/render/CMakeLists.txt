add_subdirectory(export)
flipbook_part(render USES engine offscreen export importer common)
