# Apart from the console, so that the importer's library can word its messages in the same units.
flipbook_part(units USES base)
