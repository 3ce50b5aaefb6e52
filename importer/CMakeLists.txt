pkg_check_modules(AVUTIL REQUIRED IMPORTED_TARGET libavutil)

add_subdirectory(pixels)
add_subdirectory(footage)
add_subdirectory(video)
add_subdirectory(store)
flipbook_part(importer USES video store LINKS Threads::Threads)
add_subdirectory(upkeep)
add_subdirectory(app)
