# A game that brings its own glad and stb_image, and takes Flipbook in any of the supported ways.
cmake_minimum_required(VERSION 3.25)
project(own_game C CXX)

if(FETCH_FROM)
  include(FetchContent)
  FetchContent_Declare(flipbook GIT_REPOSITORY ${FETCH_FROM} GIT_TAG main)
  FetchContent_MakeAvailable(flipbook)
elseif(NOT TARGET flipbook::player)
  find_package(flipbook 0.1 REQUIRED)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(own_egl REQUIRED IMPORTED_TARGET egl)
find_path(OWN_STB stb_image.h PATH_SUFFIXES stb REQUIRED)
set(glad ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${glad}/include/glad/gl.h VERBATIM
  COMMAND glad --quiet --reproducible --out-path ${glad} --api gl:core=3.3
          --extensions GL_ARB_clip_control c --header-only)
add_custom_target(own_glad DEPENDS ${glad}/include/glad/gl.h)

add_executable(own_game game.cpp)
add_dependencies(own_game own_glad)
target_include_directories(own_game SYSTEM PRIVATE ${glad}/include ${OWN_STB})
target_link_libraries(own_game PRIVATE flipbook::player PkgConfig::own_egl)
