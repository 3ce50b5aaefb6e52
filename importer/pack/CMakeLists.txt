add_subdirectory(media)
add_subdirectory(pictures)
flipbook_part(packer SMALL USES pack_media pack_pictures cutscene)
