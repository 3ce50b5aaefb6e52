flipbook_part(window USES image LINKS PkgConfig::imgui glfw ${CMAKE_DL_LIBS})
