# Benchmarks are programs, never tests: each prints our figure beside its peer's from the same run.
flipbook_add_folders()
