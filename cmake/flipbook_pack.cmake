# flipbook_pack(TARGET PROJECT folder [OUTPUT file] [DEPENDS target...] [OPTIONS option...])
#
# Adds TARGET to the default build. After the project's flipbook_bake steps and those in DEPENDS, it
# packs the project when one of its files, the options or sceneimport have changed, or the pack is
# gone. OUTPUT is from the current build folder, and is TARGET.fbpack unless it is given. One that
# ends in a slash takes loose files. OPTIONS are those of sceneimport pack.
#
# This same file, run as a script, is that build step.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(flipbook_pack target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROJECT;OUTPUT" "DEPENDS;OPTIONS")
    if(arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_PROJECT)
      message(FATAL_ERROR "Usage: flipbook_pack(TARGET PROJECT folder [OUTPUT file] "
                          "[DEPENDS target...] [OPTIONS option...])")
    endif()
    get_filename_component(root "${arg_PROJECT}" ABSOLUTE)
    if(NOT DEFINED arg_OUTPUT)
      set(arg_OUTPUT ${target}.fbpack)
    endif()
    # A byproduct can be neither a folder nor named after a target's place.
    set(byproducts "")
    if(NOT arg_OUTPUT MATCHES "/$|\\$<")
      set(byproducts "${arg_OUTPUT}")
    endif()

    # It runs in every build, since no list of dependencies would know of a file that is added.
    _flipbook_find_importer(importer)
    add_custom_target(${target} ALL VERBATIM BYPRODUCTS ${byproducts}
      COMMENT "Checking the pack ${target}"
      COMMAND ${CMAKE_COMMAND} "-DIMPORTER=${importer}" "-DROOT=${root}" "-DOUTPUT=${arg_OUTPUT}"
              "-DOPTIONS=${arg_OPTIONS}" "-DBUILD=${CMAKE_BINARY_DIR}"
              "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${target}.packing"
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})

    get_property(bakes GLOBAL PROPERTY "flipbook_bakes ${root}")
    foreach(earlier IN LISTS bakes arg_DEPENDS)
      add_dependencies(${target} ${earlier})
    endforeach()
    set_property(GLOBAL APPEND PROPERTY "flipbook_packs ${root}" ${target})
  endfunction()
  return()
endif()

cmake_policy(VERSION 3.25)

# Gives a digest of the names, sizes and times of a file, or of all in a folder, apart from those
# under the paths that follow.
function(describe result path)
  set(files "${path}")
  if(IS_DIRECTORY "${path}")
    string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${path}")
    file(GLOB_RECURSE files FOLLOW_SYMLINKS "${pattern}/*")
  endif()
  foreach(ignored IN LISTS ARGN)
    string(REGEX REPLACE "([][^$.*+?|()\\])" "\\\\\\1" ignored "${ignored}")
    list(FILTER files EXCLUDE REGEX "^${ignored}(/|$)")
  endforeach()
  set(digest "")
  foreach(file IN LISTS files)
    if(EXISTS "${file}")
      file(SIZE "${file}" size)
      file(TIMESTAMP "${file}" time "%s.%f" UTC)
    elseif(NOT IS_SYMLINK "${file}")
      # It is gone, or its name is one that a CMake list tears. Either counts as a change.
      string(TIMESTAMP time "%s.%f" UTC)
      string(RANDOM size)
    endif()
    string(SHA1 digest "${digest} ${file} ${size} ${time}")
  endforeach()
  set(${result} "${digest}" PARENT_SCOPE)
endfunction()

get_filename_component(pack "${OUTPUT}" ABSOLUTE)
set(not_content "${pack}" "${WORK}" "${ROOT}/.git" "${ROOT}/.pack-cache" "${ROOT}/.recovery")
cmake_path(IS_PREFIX BUILD "${ROOT}" project_is_in_build)
if(NOT project_is_in_build)
  list(APPEND not_content "${BUILD}")
endif()
describe(project "${ROOT}" ${not_content})
describe(importer "${IMPORTER}")
describe(packed "${pack}")
if(EXISTS "${WORK}/stamp")
  file(READ "${WORK}/stamp" stamp)
  if(stamp STREQUAL "${project} ${importer} ${OPTIONS} ${packed}")
    return()
  endif()
endif()

message(STATUS "Packing ${OUTPUT}")
if(NOT OPTIONS MATCHES "(^|;)--cache(=|;)")
  set(cache --cache "${WORK}/cache")
endif()
execute_process(COMMAND "${IMPORTER}" pack --project "${ROOT}" -o "${OUTPUT}" ${cache} ${OPTIONS}
                OUTPUT_VARIABLE report RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "${ROOT} was not packed")
endif()
file(WRITE "${WORK}/report.txt" "${report}")
describe(packed "${pack}")
file(WRITE "${WORK}/stamp" "${project} ${importer} ${OPTIONS} ${packed}")
