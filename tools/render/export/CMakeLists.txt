pkg_check_modules(ENCODERS REQUIRED IMPORTED_TARGET libavformat libavcodec libavfilter libavutil)

flipbook_part(export USES video LINKS PkgConfig::ENCODERS)
