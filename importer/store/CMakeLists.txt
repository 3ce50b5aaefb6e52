pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)

flipbook_part(store USES footage LINKS PkgConfig::ISAL)
