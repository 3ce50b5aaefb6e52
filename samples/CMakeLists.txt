# Each folder is a project of its own too: copy it out, and it finds an installed Flipbook.
# `bare` builds its own, without the optional parts.
set(samples game sdl zip coroutine bare)
if(WIN32)
  list(REMOVE_ITEM samples game zip) # scripts/libraries builds neither OpenAL nor PhysFS
endif()
foreach(sample IN LISTS samples)
  add_subdirectory(${sample})
  flipbook_defaults(sample_${sample})
  set_target_properties(sample_${sample} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${flipbook_BINARY_DIR}/bin)
endforeach()
