find_package(PNG REQUIRED)
pkg_check_modules(reference_pictures REQUIRED IMPORTED_TARGET stb lcms2 libjpeg)

flipbook_tests(LINKS flipbook_image PNG::PNG PkgConfig::reference_pictures)
