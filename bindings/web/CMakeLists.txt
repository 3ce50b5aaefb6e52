# flipbook.wasm, and Emscripten's glue for it, which scripts/package bundles with src/.

set(header ${flipbook_SOURCE_DIR}/player/include/flipbook/flipbook.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "\nFLIPBOOK_API [^(]*" exports "${declarations}")
list(TRANSFORM exports REPLACE "^.*[ *\n](flipbook_[a-z0-9_]+)$" "_\\1")
list(JOIN exports , exports)

add_executable(flipbook_web $<TARGET_OBJECTS:flipbook_api>)
target_link_libraries(flipbook_web PRIVATE flipbook_api)
flipbook_pass_emscripten_flags(flipbook_api)
set_target_properties(flipbook_web PROPERTIES OUTPUT_NAME flipbook)
target_link_options(flipbook_web PRIVATE --no-entry
  -sEXPORTED_FUNCTIONS=_malloc,_free,${exports}
  -sEXPORTED_RUNTIME_METHODS=GL,addFunction
  -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sWASM_BIGINT -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sMIN_WEBGL_VERSION=2 -sALLOW_TABLE_GROWTH -sPOLYFILL=0 -sASSERTIONS=0)

if(NOT CMAKE_BUILD_TYPE STREQUAL MinSizeRel)
  return()
endif()

# What ships must be small.
get_target_property(parts flipbook_api FLIPBOOK_PARTS)
foreach(part IN LISTS parts)
  target_compile_definitions(flipbook_${part} PRIVATE FLIPBOOK_ONLY_PACKS)
  target_compile_options(flipbook_${part} PRIVATE -Oz -flto)
  if(NOT part STREQUAL audio)  # which alone has a dynamic cast
    target_compile_options(flipbook_${part} PRIVATE -fno-rtti)
  endif()
endforeach()
# Functions compress best when they stay small.
target_link_options(flipbook_web PRIVATE -Oz
                    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=30,-Oz)

# compile_with(OPTIONS PART FILE...)
function(compile_with options part)
  get_target_property(folder flipbook_${part} SOURCE_DIR)
  list(TRANSFORM ARGN REPLACE "(.+)" "${folder}/\\1.cpp" OUTPUT_VARIABLE files)
  set_source_files_properties(${files} TARGET_DIRECTORY flipbook_${part}
                              PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()

# Only the loops over pixels and samples are compiled for speed.
compile_with(-O2 image crc developer png_fast png_rows)
compile_with(-O2 pack sheet)
compile_with(-Os pack packed_clip)
compile_with(-O2 text mask)
compile_with(-Os text raster)
compile_with(-Os audio resampler voice)

# The one exception that we expect is for lack of memory. These parts catch none and hold no frames,
# so they go without the code that unwinds: it is still an error, but their locals are not freed.
foreach(part base formats preset script timeline cutscene director scenery glsl text picture audio)
  target_compile_options(flipbook_${part} PRIVATE -Xclang -fignore-exceptions)
endforeach()
