if(NOT FLIPBOOK_TEXT)
  flipbook_part(text ABSENT USES formats image)
  return()
endif()

pkg_check_modules(flipbook_text_libs REQUIRED IMPORTED_TARGET GLOBAL
                  freetype2 harfbuzz icu-uc libunibreak)

set(font_folders /usr/share/fonts /usr/local/share/fonts)
set(font_subfolders truetype/dejavu dejavu dejavu-sans-fonts TTF truetype)
find_file(FLIPBOOK_FONT DejaVuSans.ttf PATHS ${font_folders} PATH_SUFFIXES ${font_subfolders}
          NO_CMAKE_FIND_ROOT_PATH REQUIRED DOC "The built-in font")
find_file(FLIPBOOK_BOLD_FONT DejaVuSans-Bold.ttf PATHS ${font_folders}
          PATH_SUFFIXES ${font_subfolders} NO_CMAKE_FIND_ROOT_PATH REQUIRED
          DOC "The built-in bold font")

flipbook_part(text USES formats image LINKS PkgConfig::flipbook_text_libs)
target_compile_definitions(flipbook_text PRIVATE FLIPBOOK_EMBED_FONT=$<BOOL:${FLIPBOOK_EMBED_FONT}>)
if(FLIPBOOK_EMBED_FONT)
  flipbook_embed(flipbook_text built_in_fonts GZIPPED ${FLIPBOOK_FONT} ${FLIPBOOK_BOLD_FONT})
endif()
