flipbook_part(upkeep USES importer)
