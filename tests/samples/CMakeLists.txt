flipbook_tests(LINKS flipbook_formats NEEDS sample_game sample_sdl sample_zip sample_clips)
target_compile_definitions(samples_tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
