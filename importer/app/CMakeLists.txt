find_package(CLI11 REQUIRED)

flipbook_program(sceneimport SOURCES arguments.cpp main.cpp reports.cpp
                 LINKS flipbook_upkeep flipbook_packer flipbook_common CLI11::CLI11)
# CLI11 takes long to optimise, and runs once.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
