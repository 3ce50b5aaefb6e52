add_subdirectory(targets)

flipbook_tests(LINKS fuzz_targets)

# Only the build that scripts/fuzz makes has libFuzzer, which brings its own main.
if(FLIPBOOK_SANITIZE MATCHES "fuzzer")
  flipbook_program(fuzzer SOURCES fuzzer/fuzzer.cpp LINKS fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  target_compile_options(fuzz_targets PRIVATE -O1)
endif()
