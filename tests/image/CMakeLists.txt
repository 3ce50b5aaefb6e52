find_package(PNG REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)

flipbook_tests(LINKS flipbook_image PNG::PNG PkgConfig::STB)
