flipbook_tests(LINKS flipbook_offscreen flipbook_glad flipbook_preset)

# The same again on OpenGL ES, which the tools take when Mesa is told to offer no OpenGL 3.3.
if(WIN32)
  flipbook_skip_test("gl: on OpenGL ES" "Windows has no OpenGL ES")
  return()
endif()
set(es MESA_GL_VERSION_OVERRIDE=2.1)
set(es_3_0 ${es} MESA_GLES_VERSION_OVERRIDE=3.0)
string(JOIN " " extensions -GL_EXT_texture_norm16 -GL_EXT_color_buffer_half_float
       -GL_OES_draw_buffers_indexed -GL_EXT_sRGB_write_control -GL_EXT_clip_control
       -GL_EXT_clip_cull_distance)
set(goldens flipbook::sceneplay test --project ${flipbook_SOURCE_DIR}/tests/golden)

add_test(NAME "gl: a guest on the newest ES" COMMAND gl_tests -w NoTests "-#" "[#context_test]")
add_test(NAME "gl: the goldens on the newest ES" COMMAND ${goldens})
set_tests_properties("gl: a guest on the newest ES" "gl: the goldens on the newest ES"
                     PROPERTIES ENVIRONMENT "${es}")

# Reading back the straight colour of translucent pixels takes a target of 16 bits, which ES 3.0
# lacks. That leaves out the tests that are tagged "deep", and the goldens with no background.
add_test(NAME "gl: plain ES 3.0" COMMAND gl_tests -w NoTests "-#"
         "[plain_es],[#context_test],[#sprite_test]~[deep]")
add_test(NAME "gl: goldens on plain ES 3.0"
         COMMAND ${goldens} fx_full_screen fx_lists group_see_through ending_rewind
                 text_scaled text_shadow)
set_tests_properties("gl: plain ES 3.0" "gl: goldens on plain ES 3.0" PROPERTIES
                     ENVIRONMENT "${es_3_0};MESA_EXTENSION_OVERRIDE=${extensions}")
