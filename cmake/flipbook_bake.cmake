# flipbook_bake(TARGET VIDEO file PROJECT folder [ID id] [OPTIONS option...])
#
# Adds TARGET to the default build. It bakes the video into the project's clips/<id>/ when the
# video's content or the options have changed, or the clip is gone. ID is the video's name without
# its extension unless it is given, and OPTIONS are those of sceneimport. With --lang among them,
# the clip is that language's, in locales/<lang>/clips/<id>/.
#
# This same file, run as a script, is that build step.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(_flipbook_find_importer result)
    if(TARGET flipbook::sceneimport)
      set(${result} $<TARGET_FILE:flipbook::sceneimport> PARENT_SCOPE)
    else()
      find_program(FLIPBOOK_SCENEIMPORT sceneimport REQUIRED
                   DOC "For flipbook_bake and flipbook_pack")
      set(${result} ${FLIPBOOK_SCENEIMPORT} PARENT_SCOPE)
    endif()
  endfunction()

  # The folder, within the project, that sceneimport bakes into when it is given these options.
  function(_flipbook_clips_folder result root options)
    set(${result} clips PARENT_SCOPE)
    if(NOT ";${options}" MATCHES ";--lang[;=]([^;]+)")
      return()
    endif()
    # Like sceneimport, it takes "pt_br" for "pt-BR" where locales/ has that already.
    string(REPLACE "_" "-" locale "${CMAKE_MATCH_1}")
    string(TOLOWER "${locale}" wanted)
    file(GLOB present RELATIVE "${root}/locales" "${root}/locales/*")
    foreach(name IN LISTS present)
      string(REPLACE "_" "-" tag "${name}")
      string(TOLOWER "${tag}" tag)
      if(tag STREQUAL wanted)
        set(locale "${name}")
      endif()
    endforeach()
    set(${result} "locales/${locale}/clips" PARENT_SCOPE)
  endfunction()

  function(flipbook_bake target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "VIDEO;PROJECT;ID" "OPTIONS")
    if(arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_VIDEO OR NOT DEFINED arg_PROJECT)
      message(FATAL_ERROR "Usage: flipbook_bake(TARGET VIDEO file PROJECT folder [ID id] "
                          "[OPTIONS option...])")
    endif()
    get_filename_component(video "${arg_VIDEO}" ABSOLUTE)
    get_filename_component(root "${arg_PROJECT}" ABSOLUTE)
    if(NOT DEFINED arg_ID)
      get_filename_component(arg_ID "${video}" NAME_WLE)
    endif()
    _flipbook_find_importer(importer)
    _flipbook_clips_folder(clips "${root}" "${arg_OPTIONS}")

    # clip.json is a dependency, not an output: cleaning the build must not take it from its frames.
    set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.baked)
    set(rule "${stamp}" "${root}/${clips}/${arg_ID}/clip.json")
    list(TRANSFORM rule REPLACE "([ #])" "\\\\\\1")
    list(JOIN rule ": " rule)
    file(CONFIGURE OUTPUT ${stamp}.d CONTENT "@rule@\n" @ONLY)

    set(command ${importer} --project "${root}" "--id=${arg_ID}" ${arg_OPTIONS} "${video}")
    add_custom_command(OUTPUT ${stamp} DEPENDS "${video}" DEPFILE ${stamp}.d VERBATIM
      COMMENT "Baking ${clips}/${arg_ID}"
      COMMAND ${CMAKE_COMMAND} -E make_directory "${root}"
      COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${command}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMAND ${CMAKE_COMMAND} -E touch ${stamp})
    add_custom_target(${target} ALL DEPENDS ${stamp})

    # The project's packs wait for it, whichever was declared first.
    get_property(packs GLOBAL PROPERTY "flipbook_packs ${root}")
    foreach(pack IN LISTS packs)
      add_dependencies(${pack} ${target})
    endforeach()
    set_property(GLOBAL APPEND PROPERTY "flipbook_bakes ${root}" ${target})
  endfunction()
  return()
endif()

# Without --force, footage that was only touched, as by a checkout, is found up to date.
execute_process(COMMAND ${COMMAND} RESULT_VARIABLE failed ERROR_VARIABLE notes)
if(failed)
  execute_process(COMMAND ${COMMAND} --force COMMAND_ERROR_IS_FATAL ANY)
elseif(notes)
  message(NOTICE "${notes}")
endif()
