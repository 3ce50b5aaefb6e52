pkg_check_modules(PUGIXML REQUIRED IMPORTED_TARGET pugixml)
find_package(Iconv REQUIRED)

flipbook_part(sheets USES footage LINKS PkgConfig::PUGIXML Iconv::Iconv)
