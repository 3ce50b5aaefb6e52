find_package(CLI11 REQUIRED)
find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)

add_subdirectory(offscreen)
add_subdirectory(translation)
add_subdirectory(check)
add_subdirectory(render)
add_subdirectory(testing)
add_subdirectory(window)
add_subdirectory(preview)
add_subdirectory(editor)

flipbook_sources(sources *.cpp)
flipbook_program(sceneplay SOURCES ${sources} LINKS flipbook_testing flipbook_preview flipbook_editor
                 CLI11::CLI11)
# CLI11 takes long to optimise, and runs once.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
