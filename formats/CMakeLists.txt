find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

flipbook_part(formats LINKS nlohmann_json::nlohmann_json)
target_link_libraries(flipbook_formats PUBLIC fmt::fmt)

add_subdirectory(image)
add_subdirectory(preset)
