pkg_check_modules(EGL REQUIRED IMPORTED_TARGET GLOBAL egl)

flipbook_part(offscreen USES gl LINKS flipbook_glad PkgConfig::EGL)
