pkg_check_modules(flipbook_harfbuzz REQUIRED IMPORTED_TARGET GLOBAL harfbuzz)

flipbook_part(cutscene USES timeline script LINKS PkgConfig::flipbook_harfbuzz)
