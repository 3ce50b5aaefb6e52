foreach(part platform timeline clips text cutscene director picture scenery glsl gl audio engine api)
  add_subdirectory(${part})
endforeach()

# The library that games link: every part in one file, behind the public headers.
get_target_property(parts flipbook_api FLIPBOOK_PARTS)
list(TRANSFORM parts REPLACE "(.+)" "$<TARGET_OBJECTS:flipbook_\\1>" OUTPUT_VARIABLE objects)
add_library(flipbook_player ${objects})
add_library(flipbook::player ALIAS flipbook_player)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.h include/*.hpp)
target_sources(flipbook_player PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${headers})
target_compile_features(flipbook_player INTERFACE cxx_std_20)
target_link_libraries(flipbook_player PRIVATE $<BUILD_INTERFACE:flipbook_api>)
set_target_properties(flipbook_player PROPERTIES OUTPUT_NAME flipbook EXPORT_NAME player
                      VERSION ${flipbook_VERSION} SOVERSION ${flipbook_VERSION_MAJOR})
if(EMSCRIPTEN)
  flipbook_pass_emscripten_flags(flipbook_player)
endif()
if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  # Hidden visibility alone still exports the standard library's templates.
  target_link_options(flipbook_player PRIVATE
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
if(BUILD_SHARED_LIBS AND WIN32)
  # Windows finds a DLL beside the program that uses it.
  set_target_properties(flipbook_player PROPERTIES PREFIX ""
                        RUNTIME_OUTPUT_DIRECTORY ${flipbook_BINARY_DIR}/bin)
endif()
