flipbook_part(engine SMALL USES director scenery gl audio)
foreach(option FLIPBOOK_GL FLIPBOOK_TEXT FLIPBOOK_AUDIO)
  target_compile_definitions(flipbook_engine PRIVATE ${option}=$<BOOL:${${option}}>)
endforeach()
