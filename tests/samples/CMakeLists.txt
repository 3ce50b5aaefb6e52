flipbook_tests(LINKS flipbook_formats NEEDS sample_game sample_sdl sample_zip
                                            sample_coroutine sample_clips)
target_compile_definitions(samples_tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")

flipbook_add_scene_tests(${flipbook_SOURCE_DIR}/samples/project PREFIX "samples: "
                         REPORT_DIR ${CMAKE_CURRENT_BINARY_DIR} CHECK --strict)
