flipbook_part(preset SMALL USES formats)

file(GLOB presets CONFIGURE_DEPENDS ${flipbook_SOURCE_DIR}/shaders/*.frag)
flipbook_embed(flipbook_preset preset_files ${presets})
flipbook_embed(flipbook_preset rewind_files ${flipbook_SOURCE_DIR}/shaders/skins/rewind.frag)
