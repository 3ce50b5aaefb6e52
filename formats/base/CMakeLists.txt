find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

flipbook_part(base SMALL LINKS nlohmann_json::nlohmann_json)
target_link_libraries(flipbook_base PUBLIC fmt::fmt)
