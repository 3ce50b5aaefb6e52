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
target_compile_options(flipbook_web PRIVATE $<$<CONFIG:Release>:-Oz>)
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
