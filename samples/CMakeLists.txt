# Each folder is a project of its own too: copy it out, and it finds an installed Flipbook.
# `bare` builds its own, without the optional parts.
foreach(sample game sdl zip coroutine bare)
  add_subdirectory(${sample})
  flipbook_defaults(sample_${sample})
  set_target_properties(sample_${sample} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${flipbook_BINARY_DIR}/bin)
endforeach()

add_custom_target(sample_clips)
foreach(source footage/sample.mp4 footage/logo.webm sheets/hero.json sheets/keeper.json
               sheets/guard.json sheets/captain.json sheets/baker.json sheets/moth.json)
  get_filename_component(id ${source} NAME_WE)
  flipbook_bake(sample_clip_${id} VIDEO project/${source} PROJECT project)
  add_dependencies(sample_clips sample_clip_${id})
endforeach()
