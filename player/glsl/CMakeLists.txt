flipbook_part(glsl SMALL)
if(EMSCRIPTEN)
  # A shader takes a few milliseconds, once, and every page downloads this.
  target_compile_options(flipbook_glsl PRIVATE $<$<CONFIG:Release>:-Oz>)
endif()
