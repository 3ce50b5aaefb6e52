flipbook_tests(LINKS flipbook_audio)

# tests/package/bare-game builds and runs the stand-ins. This copy is for warnings and lint.
file(GLOB stand_ins CONFIGURE_DEPENDS ${flipbook_SOURCE_DIR}/player/absent/*.cpp)
add_library(absent_parts OBJECT ${stand_ins})
flipbook_defaults(absent_parts)
target_link_libraries(absent_parts PRIVATE flipbook_base)
