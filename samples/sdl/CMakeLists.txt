cmake_minimum_required(VERSION 3.25)
project(sample_sdl LANGUAGES C CXX) # the static library needs the C++ linker

if(NOT TARGET flipbook::player)
  find_package(flipbook REQUIRED)
endif()
find_package(SDL2 REQUIRED)

add_executable(sample_sdl main.c world.c)
set_target_properties(sample_sdl PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
target_link_libraries(sample_sdl PRIVATE flipbook::player $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main>
                                         SDL2::SDL2)

if(WIN32 AND PROJECT_IS_TOP_LEVEL)
  add_custom_command(TARGET sample_sdl POST_BUILD COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_RUNTIME_DLLS:sample_sdl>
            $<TARGET_FILE_DIR:sample_sdl>)
endif()
