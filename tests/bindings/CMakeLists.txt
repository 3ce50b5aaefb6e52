flipbook_add_folders()
