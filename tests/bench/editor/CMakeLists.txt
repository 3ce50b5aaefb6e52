flipbook_program(bench_editor SOURCES editor.cpp LINKS flipbook_editor flipbook_glad PkgConfig::imgui
                 test_support)
