pkg_check_modules(LIBAV REQUIRED IMPORTED_TARGET libavformat libavcodec libavfilter libswresample)

flipbook_part(video USES footage LINKS PkgConfig::LIBAV PkgConfig::AVUTIL)
