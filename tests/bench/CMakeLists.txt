# Benchmarks are programs, never tests: each prints our figure beside its peer's from the same run.
if(NOT WIN32)
  flipbook_add_folders()
endif()
