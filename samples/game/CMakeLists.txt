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

get_filename_component(project ../project ABSOLUTE)
if(NOT EXISTS ${project}/flipbook.json)
  message(STATUS "No ../project to pack, so name one when you run sample_game")
  return()
endif()

foreach(source footage/sample.mp4 footage/logo.webm sheets/hero.json sheets/keeper.json
               sheets/guard.json sheets/captain.json sheets/baker.json sheets/moth.json)
  get_filename_component(id ${source} NAME_WE)
  flipbook_bake(sample_clip_${id} VIDEO ${project}/${source} PROJECT ${project})
endforeach()

# What ships beside the program: the pack, and the art that the game draws itself.
set(data $<TARGET_FILE_DIR:sample_game>/lantern-lake)
flipbook_pack(sample_pack PROJECT ${project} OUTPUT ${data}/cinematics.fbpack)
file(GLOB rooms CONFIGURE_DEPENDS ${project}/rooms/*.jpg)
file(GLOB sheets CONFIGURE_DEPENDS ${project}/sheets/*.png)
add_custom_target(sample_art VERBATIM COMMENT "Copying the art of sample_game"
  COMMAND ${CMAKE_COMMAND} -E make_directory ${data}/rooms ${data}/sheets
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${rooms} ${data}/rooms
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${sheets} ${data}/sheets)
add_dependencies(sample_game sample_pack sample_art)
