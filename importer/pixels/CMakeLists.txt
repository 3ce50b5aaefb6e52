pkg_check_modules(ZIMG REQUIRED IMPORTED_TARGET zimg)

flipbook_part(pixels USES write clips)
target_link_libraries(flipbook_pixels PUBLIC PkgConfig::ZIMG)
