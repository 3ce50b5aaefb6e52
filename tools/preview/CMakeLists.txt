# The player is linked, not used as a part, so only its public headers can be included here.
flipbook_part(preview SMALL USES common window LINKS flipbook_api PkgConfig::imgui glfw)
flipbook_embed(flipbook_preview preview_font ${FLIPBOOK_FONT})
