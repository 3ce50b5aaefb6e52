find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

flipbook_part(formats LINKS nlohmann_json::nlohmann_json)
target_link_libraries(flipbook_formats PUBLIC fmt::fmt)

# Most of this part is tables that are built once: inlining only slows the compiler and bloats the library.
if(NOT MSVC)
  target_compile_options(flipbook_formats PRIVATE $<$<CONFIG:Release>:-Os>)
endif()

add_subdirectory(image)
add_subdirectory(preset)
add_subdirectory(script)
