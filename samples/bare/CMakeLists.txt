cmake_minimum_required(VERSION 3.25)
project(sample_bare LANGUAGES C CXX) # the static library needs the C++ linker

if(NOT TARGET flipbook::player)
  set(FLIPBOOK_SOURCE ${CMAKE_CURRENT_SOURCE_DIR}/../.. CACHE PATH "Flipbook's source folder")
  set(FLIPBOOK_GL OFF)
  set(FLIPBOOK_TEXT OFF)
  set(FLIPBOOK_AUDIO OFF)
  add_subdirectory(${FLIPBOOK_SOURCE} flipbook)
endif()

add_executable(sample_bare main.c)
set_target_properties(sample_bare PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
target_link_libraries(sample_bare PRIVATE flipbook::player)
