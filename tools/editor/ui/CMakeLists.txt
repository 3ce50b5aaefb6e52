flipbook_part(editor_ui SMALL USES gl footage window
              LINKS flipbook_glad PkgConfig::imgui PkgConfig::flipbook_text_libs glfw)
