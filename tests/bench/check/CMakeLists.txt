flipbook_program(bench_check SOURCES check.cpp LINKS test_support)
add_dependencies(bench_check sceneplay)
