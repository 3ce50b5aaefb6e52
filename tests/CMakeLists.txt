find_package(Catch2 REQUIRED)
include(Catch)

add_subdirectory(support)

# flipbook_tests(LINKS library... [NEEDS program...]) makes <folder>_tests from the current folder.
function(flipbook_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "LINKS;NEEDS")
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(target ${folder}_tests)
  flipbook_sources(sources *.cpp *.c)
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
