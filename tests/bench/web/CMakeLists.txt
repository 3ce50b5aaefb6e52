flipbook_program(bench_preload SOURCES preload.cpp LINKS flipbook_api)
