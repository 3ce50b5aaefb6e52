flipbook_tests(LINKS flipbook_engine NEEDS sceneplay sceneimport)
target_compile_definitions(page_tests PRIVATE FLIPBOOK_VERSION="${flipbook_VERSION}")
