set(follow ${CMAKE_CURRENT_SOURCE_DIR}/follow ${flipbook_SOURCE_DIR}
           ${flipbook_BINARY_DIR}$<$<BOOL:${WIN32}>:/wine>)
add_test(NAME "manual: the tutorial works as written"
         COMMAND ${follow} tutorial tests/golden/intro/trace.jsonl game.fbpack)
add_test(NAME "manual: the page on translating works as written"
         COMMAND ${follow} translating strings/sources/de.json game.fbpack)
add_test(NAME "manual: every link leads somewhere"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/links ${flipbook_SOURCE_DIR})
