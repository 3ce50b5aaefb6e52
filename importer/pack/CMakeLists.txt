add_subdirectory(media)
add_subdirectory(pictures)
