pkg_check_modules(LIBAV REQUIRED IMPORTED_TARGET libavformat libavcodec libavfilter libswresample)
pkg_check_modules(GUMBO REQUIRED IMPORTED_TARGET gumbo)

flipbook_part(video USES footage LINKS PkgConfig::LIBAV PkgConfig::AVUTIL PkgConfig::GUMBO)
