pkg_check_modules(DEFLATERS REQUIRED IMPORTED_TARGET libisal libdeflate)
pkg_check_modules(ZIMG REQUIRED IMPORTED_TARGET zimg)

flipbook_part(pixels USES write clips LINKS PkgConfig::DEFLATERS)
target_link_libraries(flipbook_pixels PUBLIC PkgConfig::ZIMG)
