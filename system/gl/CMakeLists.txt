if(WIN32)
  flipbook_part(headless USES platform LINKS opengl32 gdi32 user32)
else()
  # Only the headers: the library is loaded when it is needed.
  find_path(FLIPBOOK_EGL_INCLUDE_DIR EGL/egl.h REQUIRED)
  flipbook_part(headless USES platform)
  target_include_directories(flipbook_headless SYSTEM PRIVATE ${FLIPBOOK_EGL_INCLUDE_DIR})
endif()
