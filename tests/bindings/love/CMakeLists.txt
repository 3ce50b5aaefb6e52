if(FLIPBOOK_SANITIZE OR (CMAKE_CROSSCOMPILING AND NOT WIN32))
  return()  # LÖVE is the system's own program, and cannot load such a library
endif()

# LÖVE needs a shared library, whichever kind this build makes.
if(NOT WIN32)
  get_target_property(objects flipbook_player SOURCES)
  list(FILTER objects INCLUDE REGEX TARGET_OBJECTS)
  add_library(love_library MODULE ${objects})
  target_link_libraries(love_library PRIVATE flipbook_api)
  target_link_options(love_library PRIVATE
                      LINKER:--version-script=${flipbook_SOURCE_DIR}/player/exports.map)
  set_target_properties(love_library PROPERTIES OUTPUT_NAME flipbook)
endif()

function(love_test part name)
  if(WIN32)
    flipbook_skip_test("love: ${name}" "Debian has no LÖVE for Windows")
    return()
  endif()
  add_test(NAME "love: ${name}"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${part} ${flipbook_SOURCE_DIR}
                   $<TARGET_FILE:love_library> ${CMAKE_C_COMPILER}
                   $<TARGET_FILE_DIR:sample_game>/lantern-lake/cinematics.fbpack)
endfunction()

love_test(declarations "the declarations are the header's")
love_test(drawing "it draws the goldens, and leaves LOVE as it was")
love_test(player "events, flags, cutscenes and saving")
love_test(sound "sound comes out at love.audio's volume")
love_test(shipping "the pack and the library are found however a game ships")
love_test(sample "the sample game and the manual's ten lines run")
