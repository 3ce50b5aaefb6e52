# flipbook_add_scene_tests(FOLDER [PREFIX text] [REPORT_DIR folder] [CHECK [option...]])
#
# Registers each tests/<name>.json of the Flipbook project in FOLDER as the CTest test
# "<PREFIX><name>", with the label "scenes". PREFIX is "scene: " unless it is given.
# With REPORT_DIR, each test writes <REPORT_DIR>/<name>/index.html.
# With CHECK, one more test runs `sceneplay check` with the options that follow.
function(flipbook_add_scene_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PREFIX;REPORT_DIR" "CHECK")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "flipbook_add_scene_tests does not know \"${arg_UNPARSED_ARGUMENTS}\"")
  endif()
  get_filename_component(root "${folder}" ABSOLUTE)
  if(NOT IS_DIRECTORY "${root}")
    message(FATAL_ERROR "flipbook_add_scene_tests: there is no folder ${root}")
  endif()
  if(NOT DEFINED arg_PREFIX)
    set(arg_PREFIX "scene: ")
  endif()

  # Brackets and wildcards in the folder's own name must not act as a pattern.
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${root}")
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${root}/tests" "${pattern}/tests/[!.]*.json")
  foreach(file IN LISTS files)
    string(REGEX REPLACE "\\.json$" "" name "${file}")
    set(report "")
    if(arg_REPORT_DIR)
      set(report --report "${arg_REPORT_DIR}/${name}")
    endif()
    add_test(NAME "${arg_PREFIX}${name}"
             COMMAND flipbook::sceneplay test --project "${root}" ${report} -- "${name}")
    set_tests_properties("${arg_PREFIX}${name}" PROPERTIES LABELS scenes)
  endforeach()

  if(DEFINED arg_CHECK OR "CHECK" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    add_test(NAME "${arg_PREFIX}sceneplay check"
             COMMAND flipbook::sceneplay check --project "${root}" ${arg_CHECK})
    set_tests_properties("${arg_PREFIX}sceneplay check" PROPERTIES LABELS scenes)
  endif()
endfunction()
