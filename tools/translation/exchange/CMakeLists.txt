flipbook_part(exchange SMALL USES system)
