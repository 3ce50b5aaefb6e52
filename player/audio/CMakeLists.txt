if(NOT FLIPBOOK_AUDIO)
  flipbook_part(audio ABSENT KEEPS file_cursor.cpp wav_header.cpp USES timeline platform)
  return()
endif()

pkg_check_modules(flipbook_audio_libs REQUIRED IMPORTED_TARGET GLOBAL
                  sndfile libmpg123 ogg vorbis opus)
# OpenAL is loaded at run time, so only its headers are needed here.
find_path(FLIPBOOK_OPENAL_INCLUDE_DIR AL/alext.h REQUIRED)

flipbook_part(audio USES timeline platform LINKS PkgConfig::flipbook_audio_libs)
target_include_directories(flipbook_audio SYSTEM PRIVATE ${FLIPBOOK_OPENAL_INCLUDE_DIR})
