# The consumer is built by the scripts, outside this build. This copy is for lint.
if(NOT WIN32)
  add_subdirectory(game EXCLUDE_FROM_ALL)
  flipbook_defaults(own_game)
  add_dependencies(flipbook_generated own_glad)
endif()

# These build and install as a user does, so a sanitizer's flags would not reach them.
if(FLIPBOOK_SANITIZE OR NOT FLIPBOOK_INSTALL)
  return()
endif()

# package_test(SCRIPT NAME COST [LABEL...])
function(package_test script name cost)
  if(WIN32)
    flipbook_skip_test("package: ${name}" "it builds with the system's own tools, and Wine has none")
    return()
  endif()
  add_test(NAME "package: ${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}
                                           ${flipbook_SOURCE_DIR} ${flipbook_BINARY_DIR})
  set_tests_properties("package: ${name}" PROPERTIES COST ${cost} LABELS "package;${ARGN}" TIMEOUT 1200)
endfunction()

package_test(moved-prefix "a moved prefix serves CMake, pkg-config and the manual's examples" 30)
package_test(bake-step "a video is baked again only when it has changed" 10)
package_test(pack-step "a project is packed again only when it has changed" 10)
package_test(fetch-content "FetchContent builds the player alone, as a shared library" 100 long)
package_test(bare-game "a game plays without GL and text and sound" 90 long)
find_program(FLIPBOOK_DPKG dpkg)
if(FLIPBOOK_DPKG)
  package_test(debian "the .deb installs and serves a game" 30)
endif()
