flipbook_part(editor_operations USES timeline platform write)
