flipbook_part(window USES image system LINKS PkgConfig::imgui glfw ${CMAKE_DL_LIBS})
