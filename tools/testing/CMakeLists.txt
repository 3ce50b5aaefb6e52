flipbook_part(testing USES render check)
