# What a build with Emscripten adds, whether it is ours or a game's.

# Every browser with WebAssembly's SIMD has the others too.
set(flipbook_wasm_features -msimd128 -mbulk-memory -mnontrapping-fptoint -fwasm-exceptions)

# Has whatever links TARGET built as the library needs.
function(flipbook_pass_emscripten_flags target)
  # One program cannot mix two kinds of exceptions, or of setjmp.
  target_compile_options(${target} INTERFACE -fwasm-exceptions)
  target_link_options(${target} INTERFACE -fwasm-exceptions -mbulk-memory -sALLOW_MEMORY_GROWTH
                      -sSTACK_SIZE=5MB -sMAX_WEBGL_VERSION=2 -sGL_ENABLE_GET_PROC_ADDRESS)
  if(FLIPBOOK_AUDIO)
    target_link_options(${target} INTERFACE
      $<BUILD_INTERFACE:--js-library=${flipbook_SOURCE_DIR}/player/audio/device_web.js>)
  endif()
endfunction()
