# HarfBuzz's outlines and stb_truetype's rasteriser give the pictures that ours are compared with.
pkg_check_modules(flipbook_reference_text REQUIRED IMPORTED_TARGET harfbuzz stb)

flipbook_tests(LINKS flipbook_text PkgConfig::flipbook_reference_text)
