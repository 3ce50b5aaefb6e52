# Benchmarks are programs, never tests: each prints our figure beside its peer's from the same run.
file(GLOB benchmarks CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM benchmarks REPLACE "/CMakeLists.txt$" "")
foreach(benchmark IN LISTS benchmarks)
  add_subdirectory(${benchmark})
endforeach()
