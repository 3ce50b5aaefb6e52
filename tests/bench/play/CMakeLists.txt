pkg_check_modules(bench_peers REQUIRED IMPORTED_TARGET stb libdeflate)

flipbook_program(bench_timeline SOURCES timeline.cpp LINKS flipbook_api test_support)
flipbook_program(bench_frames SOURCES frames.cpp
                 LINKS flipbook_api test_support PkgConfig::bench_peers)
add_dependencies(bench_frames sceneimport sceneplay)
flipbook_program(bench_pack SOURCES pack.cpp LINKS flipbook_api test_support PkgConfig::bench_peers)
add_dependencies(bench_pack sceneimport sceneplay)
target_compile_definitions(bench_pack PRIVATE FLIPBOOK_FONT="${FLIPBOOK_FONT}")
