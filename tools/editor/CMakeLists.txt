add_subdirectory(operations)
add_subdirectory(ui)
flipbook_part(editor USES editor_ui editor_operations check render upkeep packer
              LINKS flipbook_glad PkgConfig::imgui glfw)

# Panels are glue around libraries that are optimised already, and long to compile.
target_compile_options(flipbook_editor PRIVATE $<$<CONFIG:Release>:-O1>)
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(flipbook_editor PRIVATE <algorithm> <fmt/core.h> workbench.hpp)
endif()
