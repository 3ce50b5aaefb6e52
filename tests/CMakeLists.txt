find_package(Catch2 REQUIRED)
include(Catch)

# A build for Windows is tested from Linux, under Wine.
if(WIN32)
  set(FLIPBOOK_LINUX_BUILD ${flipbook_SOURCE_DIR}/build/release
      CACHE PATH "The build whose files the tests exchange with this one")
  set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_SOURCE_DIR}/support/wine/run)
  foreach(program sceneplay sceneimport)
    set_property(TARGET ${program} PROPERTY CROSSCOMPILING_EMULATOR ${CMAKE_CROSSCOMPILING_EMULATOR})
    file(GENERATE OUTPUT ${flipbook_BINARY_DIR}/wine/bin/${program}
         CONTENT "#!/bin/sh\nexec '${CMAKE_CROSSCOMPILING_EMULATOR}' '$<TARGET_FILE:${program}>' \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
endif()

add_subdirectory(support)

# Has CTest list a test that this build cannot run.
function(flipbook_skip_test name reason)
  add_test(NAME "${name}" COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: ${reason}")
  set_tests_properties("${name}" PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

# The same for each test in these files, which say why in a line "// Not on Windows: REASON".
function(flipbook_skip_files)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(REGEX MATCHALL "\nTEST_CASE[^\"]*\"[^\"]+" tests "${text}")
    if(tests AND NOT text MATCHES "// Not on Windows: ([^\n]+)\\.\n")
      message(FATAL_ERROR "${file} needs a line \"// Not on Windows: REASON.\"")
    endif()
    set(reason "${CMAKE_MATCH_1}")
    list(TRANSFORM tests REPLACE "\n[^\"]*\"" "${folder}:")
    foreach(test IN LISTS tests)
      flipbook_skip_test("${test}" "${reason}")
    endforeach()
  endforeach()
endfunction()

# flipbook_tests(LINKS library... [NEEDS program...]) makes <folder>_tests from the current folder.
function(flipbook_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "LINKS;NEEDS")
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(target ${folder}_tests)
  flipbook_sources(sources *.cpp *.c)
  if(WIN32)
    file(GLOB left_out CONFIGURE_DEPENDS *_posix.cpp)
    flipbook_skip_files(${left_out})
  endif()
  add_executable(${target} ${sources})
  flipbook_test_defaults(${target})
  target_link_libraries(${target} PRIVATE ${arg_LINKS} test_support test_main)
  target_precompile_headers(${target} REUSE_FROM test_support)
  if(arg_NEEDS)
    add_dependencies(${target} ${arg_NEEDS})
  endif()
  # Without NoTests, a name that CTest splits wrongly would pass without running.
  catch_discover_tests(${target} TEST_PREFIX "${folder}:" EXTRA_ARGS -w NoTests
                       PROPERTIES ENVIRONMENT ALSOFT_DRIVERS=null
                                  SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

# Adds each folder of the current one that has build rules, apart from those that are named.
function(flipbook_add_folders)
  file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
  list(REMOVE_ITEM folders ${ARGN})
  foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
  endforeach()
endfunction()

flipbook_add_folders(support)
