flipbook_part(editor_operations USES timeline write)
