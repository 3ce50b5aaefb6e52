find_package(OpenEXR 3 REQUIRED)
pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET libtiff-4>=4.5)
pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET libwebpdemux)
pkg_check_modules(AVIF REQUIRED IMPORTED_TARGET libavif>=0.11)

flipbook_part(stills USES footage
              LINKS OpenEXR::OpenEXR PkgConfig::TIFF PkgConfig::WEBP PkgConfig::AVIF)
