find_package(SDL2 REQUIRED)

add_library(sdl_in_c STATIC c/in_c.c)
flipbook_test_defaults(sdl_in_c)
set_target_properties(sdl_in_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(sdl_in_c PUBLIC flipbook::player SDL2::SDL2)

flipbook_tests(LINKS sdl_in_c NEEDS sceneplay)
target_compile_definitions(sdl_tests PRIVATE SDL_MAIN_HANDLED)
