pkg_check_modules(PUGIXML REQUIRED IMPORTED_TARGET pugixml)

flipbook_part(sheets USES stills LINKS PkgConfig::PUGIXML)
