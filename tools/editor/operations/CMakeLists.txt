flipbook_part(editing USES timeline)
