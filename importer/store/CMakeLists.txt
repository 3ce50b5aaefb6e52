flipbook_part(store USES footage)
