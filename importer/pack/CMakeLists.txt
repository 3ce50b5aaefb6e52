add_subdirectory(media)
add_subdirectory(pictures)
flipbook_part(packer USES pack_media pack_pictures cutscene)
