flipbook_part(timeline SMALL USES formats preset)

# Most of it runs once for a scene, and these in every frame.
if(NOT MSVC)
  set_source_files_properties(curve.cpp evaluate.cpp
                              PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endif()
