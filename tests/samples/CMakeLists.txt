flipbook_tests(LINKS flipbook_formats NEEDS sample_sdl sample_coroutine)
if(WIN32)
  # The build for Linux bakes and packs the project.
  set(programs ${FLIPBOOK_LINUX_BUILD}/bin)
else()
  add_dependencies(samples_tests sample_game sample_zip)
  set(programs $<TARGET_FILE_DIR:sample_game>)
endif()
target_compile_definitions(samples_tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")

flipbook_add_scene_tests(${flipbook_SOURCE_DIR}/samples/project PREFIX "samples: "
                         REPORT_DIR ${CMAKE_CURRENT_BINARY_DIR} CHECK --strict)
add_test(NAME "samples: the same tests from the pack"
         COMMAND sceneplay test --project ${flipbook_SOURCE_DIR}/samples/project
                 --pack ${programs}/lantern-lake/cinematics.fbpack)
