find_package(OpenEXR 3 REQUIRED)
pkg_check_modules(STILLS REQUIRED IMPORTED_TARGET libtiff-4>=4.5 libwebpdemux libavif>=0.11)

flipbook_part(stills USES footage LINKS OpenEXR::OpenEXR PkgConfig::STILLS)
