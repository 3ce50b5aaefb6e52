# A scene's fonts must be inside its project, so the system's are linked in. Git ignores the links.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/fonts)
foreach(font NotoSansDevanagari-Regular.ttf NotoSerif-Regular.ttf NotoColorEmoji.ttf
             Cantarell-Regular.otf Inter.var.ttf)
  find_file(FLIPBOOK_FONT_${font} ${font} PATHS /usr/share/fonts /usr/local/share/fonts
            PATH_SUFFIXES truetype/noto noto google-noto opentype/cantarell truetype/inter-vf
            NO_DEFAULT_PATH)
  mark_as_advanced(FLIPBOOK_FONT_${font})
  if(FLIPBOOK_FONT_${font})
    file(CREATE_LINK ${FLIPBOOK_FONT_${font}} ${CMAKE_CURRENT_SOURCE_DIR}/fonts/${font}
         SYMBOLIC COPY_ON_ERROR)
  else()
    message(STATUS "${font} was not found, which a golden needs")
  endif()
endforeach()

flipbook_add_scene_tests(. PREFIX "golden: " REPORT_DIR ${CMAKE_CURRENT_BINARY_DIR})
