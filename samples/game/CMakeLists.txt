cmake_minimum_required(VERSION 3.25)
project(sample_game LANGUAGES C CXX)

if(NOT TARGET flipbook::player)
  find_package(flipbook REQUIRED)
endif()
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(game_libraries REQUIRED IMPORTED_TARGET openal stb)

add_executable(sample_game ambience.cpp game.cpp main.cpp painter.cpp stagehand.cpp world.cpp)
target_compile_features(sample_game PRIVATE cxx_std_20)
target_link_libraries(sample_game PRIVATE flipbook::player glfw OpenGL::GL PkgConfig::game_libraries)
