find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)

# The player is linked, not used as a part, so only its public headers can be included here.
flipbook_part(preview USES common LINKS flipbook_api PkgConfig::imgui glfw ${CMAKE_DL_LIBS})
flipbook_embed(flipbook_preview preview_font ${FLIPBOOK_FONT})
