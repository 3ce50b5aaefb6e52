flipbook_part(check USES engine units write)
