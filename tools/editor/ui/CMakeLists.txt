flipbook_part(editor_ui USES gl footage window
              LINKS flipbook_glad PkgConfig::imgui PkgConfig::flipbook_text_libs glfw)
