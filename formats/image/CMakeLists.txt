find_package(PNG REQUIRED)
pkg_check_modules(flipbook_deflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
pkg_check_modules(flipbook_lcms REQUIRED IMPORTED_TARGET GLOBAL lcms2)
find_path(FLIPBOOK_STB_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

flipbook_part(image USES formats LINKS PNG::PNG PkgConfig::flipbook_deflate PkgConfig::flipbook_lcms)
target_include_directories(flipbook_image SYSTEM PRIVATE ${FLIPBOOK_STB_DIR})
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC leaves these loops scalar below -O3, and a game's build type is not ours to choose.
  set_source_files_properties(png_rows.cpp PROPERTIES COMPILE_OPTIONS -O3)
endif()
