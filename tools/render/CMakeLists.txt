add_subdirectory(export)
flipbook_part(render USES engine offscreen export importer packer common)

include(GNUInstallDirs)
file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
target_compile_definitions(flipbook_render PRIVATE FLIPBOOK_VERSION="${flipbook_VERSION}"
                                                   FLIPBOOK_DATA_FROM_BIN="${data_from_bin}")
