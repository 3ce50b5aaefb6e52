pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)

flipbook_part(png_writer USES image LINKS PkgConfig::ISAL PkgConfig::flipbook_deflate)
