cmake_minimum_required(VERSION 3.25)
project(sample_sdl LANGUAGES C CXX) # the static library needs the C++ linker

if(NOT TARGET flipbook::player)
  find_package(flipbook REQUIRED)
endif()
find_package(SDL2 REQUIRED)
find_package(OpenGL REQUIRED)

add_executable(sample_sdl main.c)
set_target_properties(sample_sdl PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
target_link_libraries(sample_sdl PRIVATE flipbook::player SDL2::SDL2 OpenGL::GL)
