flipbook_tests(LINKS flipbook_script)
if(NOT WIN32)
  # Our plural rules are compared with ICU's.
  pkg_check_modules(reference_plurals REQUIRED IMPORTED_TARGET icu-i18n icu-uc)
  target_link_libraries(formats_tests PRIVATE PkgConfig::reference_plurals)
endif()
add_test(NAME "formats:a game links no writer"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/no-writers $<TARGET_FILE:flipbook_player>
                 $<TARGET_FILE:flipbook_write> $<TARGET_FILE:flipbook_png_writer>)
flipbook_add_folders()
