file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz_targets STATIC ${sources})
flipbook_test_defaults(fuzz_targets)
target_link_libraries(fuzz_targets PRIVATE flipbook_api flipbook_sheets flipbook_video test_support
                                           flipbook_pack_pictures flipbook_exchange
                                           PkgConfig::flipbook_deflate)
