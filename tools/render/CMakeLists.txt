pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET GLOBAL sndfile)

flipbook_part(tools USES api offscreen export importer cli LINKS PkgConfig::sndfile)
