flipbook_tests(LINKS flipbook_script)
add_test(NAME "formats:a game links no writer"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/no-writers $<TARGET_FILE:flipbook_player>
                 $<TARGET_FILE:flipbook_write> $<TARGET_FILE:flipbook_png_writer>)
flipbook_add_folders()
