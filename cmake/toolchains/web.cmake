# WebAssembly, with conda-forge's Emscripten.
set(flipbook_target web)
include(${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)

set(EMSCRIPTEN_SYSTEM_PROCESSOR wasm32)
include(${flipbook_cache}/compiler/lib/emscripten-3.1.58/cmake/Modules/Platform/Emscripten.cmake)
set(ENV{PKG_CONFIG_LIBDIR} ${flipbook_cache}/prefix/lib/pkgconfig)  # which that has changed
