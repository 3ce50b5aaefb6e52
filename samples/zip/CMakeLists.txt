cmake_minimum_required(VERSION 3.25)
project(sample_zip LANGUAGES C CXX)

if(NOT TARGET flipbook::player)
  find_package(flipbook REQUIRED)
endif()
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(physfs REQUIRED IMPORTED_TARGET physfs)

add_executable(sample_zip main.cpp)
target_compile_features(sample_zip PRIVATE cxx_std_20)
target_link_libraries(sample_zip PRIVATE flipbook::player glfw OpenGL::GL PkgConfig::physfs)
