find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(flipbook_deflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
pkg_check_modules(flipbook_pictures REQUIRED IMPORTED_TARGET GLOBAL libjpeg lcms2)

flipbook_part(image USES base
              LINKS PNG::PNG ZLIB::ZLIB PkgConfig::flipbook_deflate PkgConfig::flipbook_pictures)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC leaves these loops scalar below -O3, and a game's build type is not ours to choose.
  set_source_files_properties(png_rows.cpp PROPERTIES COMPILE_OPTIONS -O3)
endif()
