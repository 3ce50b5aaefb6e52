flipbook_tests(LINKS flipbook_audio)
target_compile_definitions(audio_tests PRIVATE WITH_MINIAUDIO=$<BOOL:${FLIPBOOK_MINIAUDIO}>)
