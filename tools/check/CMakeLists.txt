flipbook_part(check USES engine translation units write)
