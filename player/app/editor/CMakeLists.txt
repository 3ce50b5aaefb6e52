flipbook_part(editor USES api cli LINKS flipbook_glad PkgConfig::imgui glfw ${CMAKE_DL_LIBS})
# Panels are glue around libraries that are optimised already, and long to compile.
target_compile_options(flipbook_editor PRIVATE $<$<CONFIG:Release>:-O1>)
