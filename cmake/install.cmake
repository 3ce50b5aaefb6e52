# What `cmake --install` and CPack make. No installed file holds the prefix, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/flipbook)
set(made ${PROJECT_BINARY_DIR}/package)

install(TARGETS flipbook_player EXPORT flipbook-targets FILE_SET HEADERS)
if(FLIPBOOK_TOOLS)
  install(TARGETS sceneimport sceneplay EXPORT flipbook-targets)
  install(DIRECTORY samples DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS
          REGEX "/samples/project/(clips|renders|tests/failures|\\.[^/]+)$" EXCLUDE)
  # What sceneplay puts beside a page, if scripts/package web has made it. The demo stays behind.
  install(DIRECTORY build/package/web/ DESTINATION ${CMAKE_INSTALL_DATADIR}/flipbook/web OPTIONAL
          REGEX "/web/(index\\.html|[^/]+\\.(fbpack|tgz))$" EXCLUDE)
endif()
install(DIRECTORY schemas shaders DESTINATION ${CMAKE_INSTALL_DATADIR}/flipbook)
install(FILES bindings/love/flipbook.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/flipbook/love)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

# A static library leaves its own libraries for the game to link. These are their pkg-config names.
get_target_property(player_type flipbook_player TYPE)
set(player_modules "fmt libpng zlib libdeflate libjpeg lcms2")
if(FLIPBOOK_TEXT)
  string(APPEND player_modules " freetype2 harfbuzz icu-uc libunibreak")
endif()
if(FLIPBOOK_AUDIO)
  string(APPEND player_modules " flac ogg vorbis opus")
  if(NOT FLIPBOOK_MINIAUDIO)
    string(APPEND player_modules " libmpg123")
  endif()
endif()
if(EMSCRIPTEN)
  flipbook_install_emscripten_needs(flipbook_player pc_libs "${player_modules}")
  set(pc_cflags -fwasm-exceptions)
elseif(player_type STREQUAL STATIC_LIBRARY)
  # A game in C is linked by the C compiler, which leaves out the C++ runtime.
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  list(APPEND runtime ${CMAKE_DL_LIBS})
  foreach(library PkgConfig::flipbook_needs Threads::Threads ${runtime})
    target_link_libraries(flipbook_player INTERFACE $<INSTALL_INTERFACE:$<LINK_ONLY:${library}>>)
  endforeach()
  set(pc_requires ${player_modules})
  list(TRANSFORM runtime PREPEND -l OUTPUT_VARIABLE pc_libs)
  list(JOIN pc_libs " " pc_libs)
  string(APPEND pc_libs " -pthread")
endif()

install(EXPORT flipbook-targets NAMESPACE flipbook:: DESTINATION ${package_dir})
configure_file(cmake/flipbook-config.cmake.in ${made}/flipbook-config.cmake @ONLY)
# Every release keeps the programs of all earlier ones working.
write_basic_package_version_file(${made}/flipbook-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${made}/flipbook-config.cmake ${made}/flipbook-config-version.cmake
              cmake/flipbook_bake.cmake cmake/flipbook_pack.cmake cmake/flipbook_scene_tests.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(REGEX REPLACE "/$" "" prefix_from_pc "${prefix_from_pc}")
configure_file(cmake/flipbook.pc.in ${made}/flipbook.pc @ONLY)
install(FILES ${made}/flipbook.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT PROJECT_IS_TOP_LEVEL OR EMSCRIPTEN)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Flipbook maintainers")
string(CONCAT CPACK_PACKAGE_DESCRIPTION
  "sceneimport bakes video into still frames, and packs them into one small file. The\n"
  "player library plays them in a game, with effects, text, sound and scripted\n"
  "cutscenes, and sceneplay previews, checks, tests, exports and edits them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libopenal1, libegl1, libegl-mesa0, libgl1, libgl1-mesa-dri")
if(player_type STREQUAL STATIC_LIBRARY)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", pkgconf, libfmt-dev, libpng-dev, libdeflate-dev"
    ", libjpeg-dev, liblcms2-dev"
    ", libfreetype-dev, libharfbuzz-dev, libicu-dev, libunibreak-dev, libflac-dev"
    ", libmpg123-dev, libogg-dev, libvorbis-dev, libopus-dev")
endif()
include(CPack)
