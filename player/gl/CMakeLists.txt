if(NOT FLIPBOOK_GL)
  flipbook_part(gl ABSENT USES picture)
  return()
endif()

find_program(FLIPBOOK_GLAD glad REQUIRED DOC "The glad 2 generator (python3-glad, or pip's glad2)")
set(glad ${CMAKE_CURRENT_BINARY_DIR}/generated/glad)
add_custom_command(OUTPUT ${glad}/include/glad/gl.h VERBATIM COMMENT "Generating the GL loader"
  COMMAND ${FLIPBOOK_GLAD} --quiet --reproducible --out-path ${glad} --api gl:core=3.3
          --extensions GL_ARB_clip_control,GL_ARB_draw_buffers_blend,GL_ARB_transform_feedback2
          c --mx --header-only)
add_custom_target(flipbook_glad_header DEPENDS ${glad}/include/glad/gl.h)
add_dependencies(flipbook_generated flipbook_glad_header)

# Link this to include player/gl/gl.hpp. It stays out of a game's include path.
add_library(flipbook_glad INTERFACE)
target_include_directories(flipbook_glad SYSTEM INTERFACE ${glad}/include)
add_dependencies(flipbook_glad flipbook_glad_header)

flipbook_part(gl SMALL USES picture glsl LINKS $<BUILD_INTERFACE:flipbook_glad>)
if(EMSCRIPTEN)
  target_link_options(flipbook_gl INTERFACE -sMAX_WEBGL_VERSION=2)
endif()
file(GLOB shaders CONFIGURE_DEPENDS ${flipbook_SOURCE_DIR}/shaders/renderer/*)
flipbook_embed(flipbook_gl renderer_shaders ${shaders})
