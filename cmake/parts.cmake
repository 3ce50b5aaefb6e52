# How every target of the project is declared.

# Builds the generated sources alone, which is all that lint needs.
add_custom_target(flipbook_generated)

if(FLIPBOOK_SANITIZE)
  add_library(flipbook_keep_loaded OBJECT ${CMAKE_CURRENT_LIST_DIR}/keep_loaded.c)
endif()

# Sets VARIABLE to the current folder's files that match the patterns. *_windows.cpp is built only
# for Windows, and *_posix.cpp only elsewhere. *_web.cpp is built only by Emscripten, in place of
# any *_posix.cpp of the same name.
function(flipbook_sources variable)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  if(WIN32)
    list(FILTER files EXCLUDE REGEX "_posix\\.cpp$")
  else()
    list(FILTER files EXCLUDE REGEX "_windows\\.cpp$")
  endif()
  if(EMSCRIPTEN)
    set(replaced ${files})
    list(FILTER replaced INCLUDE REGEX "_web\\.cpp$")
    list(TRANSFORM replaced REPLACE "_web\\.cpp$" _posix.cpp)
    list(REMOVE_ITEM files ${replaced})
  else()
    list(FILTER files EXCLUDE REGEX "_web\\.cpp$")
  endif()
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Language level, visibility, warnings and sanitizers. All are private: none reaches a game.
function(flipbook_defaults target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE ${flipbook_SOURCE_DIR})
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(WIN32)
    # Windows 10 through its wide functions.
    target_compile_definitions(${target} PRIVATE _WIN32_WINNT=0x0A00 UNICODE _UNICODE
      WIN32_LEAN_AND_MEAN NOMINMAX=1 _FILE_OFFSET_BITS=64 _CRT_SECURE_NO_WARNINGS)
  endif()
  if(EMSCRIPTEN)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE ${flipbook_wasm_features})
  elseif(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC cannot align Windows' stack for the AVX registers that it keeps there.
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  elseif(MSVC)
    target_compile_options(${target} PRIVATE /utf-8)
  endif()
  if(flipbook_IS_TOP_LEVEL AND NOT MSVC)
    # Designated initialisers leave fields at their defaults on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
      -Wno-sign-conversion -Wno-missing-field-initializers $<$<BOOL:${FLIPBOOK_WERROR}>:-Werror>)
    if(EMSCRIPTEN)
      # Positions are 64 bits everywhere, and index memory once they are known to lie within it.
      target_compile_options(${target} PRIVATE -Wno-shorten-64-to-32)
    endif()
  endif()
  if(NOT flipbook_IS_TOP_LEVEL AND NOT DEFINED CMAKE_UNITY_BUILD)
    # A game builds these once, and one unit for each is much quicker.
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
  if(FLIPBOOK_SANITIZE)
    target_compile_options(${target} PRIVATE -O1 -g1 -fno-omit-frame-pointer
      -fsanitize=${FLIPBOOK_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=${FLIPBOOK_SANITIZE})
  endif()
  get_target_property(type ${target} TYPE)
  if(TARGET flipbook_keep_loaded AND type STREQUAL "EXECUTABLE")
    target_link_libraries(${target} PRIVATE flipbook_keep_loaded)
  endif()
endfunction()

# flipbook_part(NAME [SMALL [FAST file...]] [ABSENT [KEEPS file...]] [USES part...] [LINKS library...])
#
# Makes the static library flipbook_NAME from the current folder. The build fails when one of its
# files includes a header from a part that USES does not name, directly or through another part.
# SMALL is for tables and glue, where inlining only slows the compiler and adds bulk. The
# FAST files, which run in every frame, are left out of that.
# ABSENT builds the stand-in player/absent/NAME.cpp in place of the folder's sources, apart from
# those that it KEEPS.
function(flipbook_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SMALL;ABSENT" "" "FAST;KEEPS;USES;LINKS")
  flipbook_sources(files *.cpp *.hpp)
  file(RELATIVE_PATH folders ${flipbook_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  if(arg_ABSENT)
    list(TRANSFORM arg_KEEPS PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
    list(APPEND files ${flipbook_SOURCE_DIR}/player/absent/${name}.cpp)
    list(APPEND folders player/absent)
  endif()
  set(parts ${name})
  foreach(used IN LISTS arg_USES)
    get_target_property(reachable flipbook_${used} FLIPBOOK_FOLDERS)
    list(APPEND folders ${reachable})
    get_target_property(reachable flipbook_${used} FLIPBOOK_PARTS)
    list(APPEND parts ${reachable})
  endforeach()
  list(REMOVE_DUPLICATES folders)
  list(REMOVE_DUPLICATES parts)

  # What a game links never uses what it does not link.
  set(tools_only ${folders})
  list(FILTER tools_only INCLUDE REGEX "^(importer|tools|system|formats/write)(/|$)")
  list(GET folders 0 folder)
  if(tools_only AND NOT folder IN_LIST tools_only)
    message(FATAL_ERROR "${folder} is part of a game, so it may not use ${tools_only}")
  endif()

  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/includes.checked)
  add_custom_command(OUTPUT ${stamp} DEPENDS ${files} VERBATIM
    COMMENT "Checking what ${name} includes"
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" "-DFOLDERS=${folders}" -DSTAMP=${stamp}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake)

  add_library(flipbook_${name} STATIC ${files} ${stamp})
  flipbook_defaults(flipbook_${name})
  if(arg_SMALL AND NOT MSVC)
    target_compile_options(flipbook_${name} PRIVATE $<$<CONFIG:Release>:-Os>)
    # Options of their own take them out of the part's one unit, which would cost the web bytes.
    if(arg_FAST AND NOT CMAKE_BUILD_TYPE STREQUAL MinSizeRel)
      set_source_files_properties(${arg_FAST} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
    endif()
  endif()
  list(TRANSFORM arg_USES PREPEND flipbook_)
  target_link_libraries(flipbook_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS})
  set_target_properties(flipbook_${name} PROPERTIES FLIPBOOK_FOLDERS "${folders}"
                                                    FLIPBOOK_PARTS "${parts}")
endfunction()

# flipbook_program(NAME SOURCES file... LINKS library...) makes bin/NAME in the build folder.
function(flipbook_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_executable(${name} ${arg_SOURCES})
  add_executable(flipbook::${name} ALIAS ${name})
  flipbook_defaults(${name})
  target_link_libraries(${name} PRIVATE ${arg_LINKS})
  target_compile_definitions(${name} PRIVATE FLIPBOOK_VERSION="${flipbook_VERSION}")
  # The 8 MiB of stack that each thread has on Linux.
  if(MSVC)
    target_link_options(${name} PRIVATE /STACK:8388608)
  elseif(WIN32)
    target_link_options(${name} PRIVATE LINKER:--stack=8388608)
  endif()
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${flipbook_BINARY_DIR}/bin)
endfunction()
