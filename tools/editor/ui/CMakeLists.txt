flipbook_part(editor_ui USES gl footage
              LINKS flipbook_glad PkgConfig::imgui PkgConfig::flipbook_text_libs glfw ${CMAKE_DL_LIBS})
