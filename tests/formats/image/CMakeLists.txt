find_package(PNG REQUIRED)
pkg_check_modules(reference_pictures REQUIRED IMPORTED_TARGET stb lcms2 libjpeg)

flipbook_tests(LINKS flipbook_image PNG::PNG PkgConfig::reference_pictures)

# Only for lint to read. The web's libjpeg is built with it, and the browser's tests hold it to this one.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT CMAKE_CROSSCOMPILING)
  add_library(jpeg_simd OBJECT EXCLUDE_FROM_ALL ${flipbook_SOURCE_DIR}/scripts/bundle/jpeg_simd.c)
  flipbook_defaults(jpeg_simd)
endif()
