foreach(part timeline director frames text picture gl audio api)
  add_subdirectory(${part})
endforeach()

# The library that games link: every part in one file, behind the two public headers.
set(parts formats image preset timeline director frames text picture gl audio api)
list(TRANSFORM parts PREPEND flipbook_)
list(TRANSFORM parts REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
add_library(flipbook_player ${objects})
add_library(flipbook::player ALIAS flipbook_player)
target_sources(flipbook_player PUBLIC FILE_SET HEADERS BASE_DIRS include
               FILES include/flipbook/flipbook.h include/flipbook/flipbook.hpp)
target_link_libraries(flipbook_player PRIVATE $<BUILD_INTERFACE:flipbook_api>)
