pkg_check_modules(VORBISENC REQUIRED IMPORTED_TARGET vorbisenc)

flipbook_part(pack_media USES footage audio png_writer
              LINKS PkgConfig::VORBISENC PkgConfig::flipbook_audio_libs PkgConfig::flipbook_deflate
                    PkgConfig::flipbook_pictures)
