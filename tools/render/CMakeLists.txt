pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET GLOBAL sndfile)

add_subdirectory(export)
flipbook_part(render USES engine offscreen export importer common LINKS PkgConfig::sndfile)
