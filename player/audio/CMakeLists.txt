if(NOT FLIPBOOK_AUDIO)
  flipbook_part(audio ABSENT USES timeline platform KEEPS
                chunks.cpp file_cursor.cpp mpeg_frames.cpp mpeg_index.cpp sample_layout.cpp speakers.cpp)
  return()
endif()

pkg_check_modules(flipbook_audio_libs REQUIRED IMPORTED_TARGET GLOBAL flac ogg vorbis opus)
flipbook_part(audio USES timeline platform LINKS PkgConfig::flipbook_audio_libs)

# The sound device, and the decoder of an MP3's frames.
if(FLIPBOOK_MINIAUDIO)
  find_path(FLIPBOOK_MINIAUDIO_INCLUDE_DIR miniaudio.h PATH_SUFFIXES miniaudio REQUIRED)
  target_include_directories(flipbook_audio SYSTEM PRIVATE ${FLIPBOOK_MINIAUDIO_INCLUDE_DIR})
  flipbook_sources(sources miniaudio/*.cpp)
  if(EMSCRIPTEN)
    set(sources miniaudio/minimp3_decoder.cpp)  # device_web.cpp is the device
    set_source_files_properties(device_thread.cpp PROPERTIES HEADER_FILE_ONLY ON)
  endif()
  # Each compiles its own part of miniaudio.
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  pkg_check_modules(flipbook_mpg123 REQUIRED IMPORTED_TARGET GLOBAL libmpg123)
  target_link_libraries(flipbook_audio PRIVATE PkgConfig::flipbook_mpg123)
  # OpenAL is loaded at run time, so only its headers are needed here.
  find_path(FLIPBOOK_OPENAL_INCLUDE_DIR AL/alext.h REQUIRED)
  target_include_directories(flipbook_audio SYSTEM PRIVATE ${FLIPBOOK_OPENAL_INCLUDE_DIR})
  flipbook_sources(sources system/*.cpp)
endif()
target_sources(flipbook_audio PRIVATE ${sources})
