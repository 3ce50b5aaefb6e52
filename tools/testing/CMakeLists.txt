flipbook_part(testing USES tools check)
