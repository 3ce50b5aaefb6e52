pkg_check_modules(SOUND_ENCODERS REQUIRED IMPORTED_TARGET vorbisenc flac)

flipbook_part(pack_media USES footage audio png_writer
              LINKS PkgConfig::SOUND_ENCODERS PkgConfig::flipbook_audio_libs
                    PkgConfig::flipbook_deflate PkgConfig::flipbook_pictures)
