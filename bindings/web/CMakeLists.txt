# flipbook.wasm, and Emscripten's glue for it, which scripts/package bundles with src/.

flipbook_sources(sources native/*.cpp)
file(GLOB libraries CONFIGURE_DEPENDS native/*.js)

set(header ${flipbook_SOURCE_DIR}/player/include/flipbook/flipbook.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "\nFLIPBOOK_API [^(]*" exports "${declarations}")
list(TRANSFORM exports REPLACE "^.*[ *\n](flipbook_[a-z0-9_]+)$" "_\\1")
list(JOIN exports , exports)

add_executable(flipbook_web ${sources} $<TARGET_OBJECTS:flipbook_api>)
flipbook_defaults(flipbook_web)
target_link_libraries(flipbook_web PRIVATE flipbook_api)
flipbook_pass_emscripten_flags(flipbook_api)
set_target_properties(flipbook_web PROPERTIES OUTPUT_NAME flipbook LINK_DEPENDS "${libraries}")
list(TRANSFORM libraries PREPEND --js-library=)
target_link_options(flipbook_web PRIVATE ${libraries} --no-entry
  -sEXPORTED_FUNCTIONS=_malloc,_free,${exports}
  -sEXPORTED_RUNTIME_METHODS=GL,wasmMemory,addFunction,UTF8ToString,stringToUTF8,lengthBytesUTF8
  -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile,wasmBinary,print,printErr,onAbort
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sWASM_BIGINT -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sMIN_WEBGL_VERSION=2 -sALLOW_TABLE_GROWTH -sPOLYFILL=0 -sASSERTIONS=0)

if(NOT CMAKE_BUILD_TYPE STREQUAL MinSizeRel)
  return()
endif()

# What ships must be small. Only the loops over pixels and samples are compiled for speed.
get_target_property(parts flipbook_api FLIPBOOK_PARTS)
foreach(part IN LISTS parts)
  target_compile_options(flipbook_${part} PRIVATE -Oz -flto)
endforeach()
function(keep_quick part)
  get_target_property(folder flipbook_${part} SOURCE_DIR)
  list(TRANSFORM ARGN REPLACE "(.+)" "${folder}/\\1.cpp" OUTPUT_VARIABLE files)
  set_source_files_properties(${files} TARGET_DIRECTORY flipbook_${part}
                              PROPERTIES COMPILE_OPTIONS -O2)
endfunction()
keep_quick(image developer png_fast png_rows)
keep_quick(pack packed_clip sheet)
keep_quick(text mask raster)
keep_quick(audio resampler voice)

# These parts catch nothing, and hold only small things. Running out of memory in one still gives an
# error, but what it held at that moment is not freed.
foreach(part formats preset script timeline cutscene director scenery glsl)
  target_compile_options(flipbook_${part} PRIVATE -Xclang -fignore-exceptions)
endforeach()

# Functions that are alike compress better side by side.
target_link_options(flipbook_web PRIVATE -Oz --profiling-funcs)
