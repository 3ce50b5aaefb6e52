if(WIN32)
  flipbook_tests(LINKS flipbook::player NEEDS sceneplay sceneimport game_c_now)
  target_compile_definitions(windows_tests PRIVATE FLIPBOOK_LINUX_BUILD="${FLIPBOOK_LINUX_BUILD}")
endif()
