# Optimising test code costs more time in the compiler than it saves in the run.
function(flipbook_test_defaults target)
  flipbook_defaults(${target})
  target_compile_options(${target} PRIVATE -O0 -fPIC)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_definitions(${target} PRIVATE FLIPBOOK_SOURCE_DIR="${flipbook_SOURCE_DIR}"
                                               FLIPBOOK_BUILD_DIR="${flipbook_BINARY_DIR}")
  if(WIN32)
    # Beside flipbook.dll.
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${flipbook_BINARY_DIR}/bin)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  endif()
endfunction()

flipbook_sources(sources *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(test_support STATIC ${sources})
flipbook_test_defaults(test_support)
target_link_libraries(test_support PUBLIC flipbook_write flipbook_platform Catch2::Catch2
                                          Threads::Threads)
target_precompile_headers(test_support PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/test.hpp>)

add_library(test_main STATIC main.cpp)
flipbook_test_defaults(test_main)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
if(WIN32)
  target_link_options(test_main INTERFACE -municode -fno-use-linker-plugin
                      -wrapper ${CMAKE_CURRENT_SOURCE_DIR}/wine/link)
endif()
