# A game that is built with Emscripten: from Flipbook's source if that is given, else from a package.
cmake_minimum_required(VERSION 3.25)
project(game C CXX)

if(FLIPBOOK_SOURCE)
  add_subdirectory(${FLIPBOOK_SOURCE} flipbook EXCLUDE_FROM_ALL)
else()
  find_package(flipbook 0.2 REQUIRED)
endif()
add_executable(game game.c)
target_link_libraries(game PRIVATE flipbook::player)
target_link_options(game PRIVATE --preload-file=${PACK}@game.fbpack)
