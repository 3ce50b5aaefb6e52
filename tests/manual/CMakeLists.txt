add_test(NAME "manual: the tutorial works as written"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tutorial ${flipbook_SOURCE_DIR}
                 ${flipbook_BINARY_DIR}$<$<BOOL:${WIN32}>:/wine>)
add_test(NAME "manual: every link leads somewhere"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/links ${flipbook_SOURCE_DIR})
