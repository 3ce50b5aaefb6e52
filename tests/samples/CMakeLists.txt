flipbook_tests(LINKS flipbook_formats NEEDS sample_game sample_sdl sample_zip sample_coroutine)
target_compile_definitions(samples_tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")

flipbook_add_scene_tests(${flipbook_SOURCE_DIR}/samples/project PREFIX "samples: "
                         REPORT_DIR ${CMAKE_CURRENT_BINARY_DIR} CHECK --strict)
add_test(NAME "samples: the same tests from the pack"
         COMMAND sceneplay test --project ${flipbook_SOURCE_DIR}/samples/project
                 --pack $<TARGET_FILE_DIR:sample_game>/lantern-lake/cinematics.fbpack)
