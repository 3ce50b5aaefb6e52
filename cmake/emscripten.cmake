# What a build with Emscripten adds, whether it is ours or a game's.

# Emscripten comes with none of the libraries that we use.
set(cache "$ENV{XDG_CACHE_HOME}")
if(NOT cache)
  set(cache "$ENV{HOME}/.cache")
endif()
set(FLIPBOOK_WEB_LIBRARIES ${cache}/flipbook/bundle/web/prefix
    CACHE PATH "Where scripts/libraries built the libraries for Emscripten")
if(NOT EXISTS ${FLIPBOOK_WEB_LIBRARIES}/include/miniaudio.h)  # the last that it builds
  message(FATAL_ERROR "Flipbook's libraries for Emscripten are not in ${FLIPBOOK_WEB_LIBRARIES}. "
                      "Build them with: ${flipbook_SOURCE_DIR}/scripts/libraries web")
endif()
list(PREPEND CMAKE_FIND_ROOT_PATH ${FLIPBOOK_WEB_LIBRARIES})
list(PREPEND CMAKE_PREFIX_PATH ${FLIPBOOK_WEB_LIBRARIES})

# Every browser with WebAssembly's SIMD has the others too.
set(flipbook_wasm_features -msimd128 -mbulk-memory -mnontrapping-fptoint -fwasm-exceptions)
set(flipbook_wasm_link_flags -fwasm-exceptions -mbulk-memory -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=5MB
    -sMAX_WEBGL_VERSION=2 -sGL_ENABLE_GET_PROC_ADDRESS)
set(flipbook_js_library ${flipbook_SOURCE_DIR}/player/audio/device_web.js)

# Has whatever links TARGET built as the library needs.
function(flipbook_pass_emscripten_flags target)
  # One program cannot mix two kinds of exceptions, or of setjmp.
  target_compile_options(${target} INTERFACE -fwasm-exceptions)
  target_link_options(${target} INTERFACE ${flipbook_wasm_link_flags}
                      $<BUILD_INTERFACE:--js-library=${flipbook_js_library}>)
endfunction()

# Installs all that a game links after TARGET, and sets VARIABLE to that, for flipbook.pc.
function(flipbook_install_emscripten_needs target variable modules)
  separate_arguments(modules)
  pkg_check_modules(flipbook_needs REQUIRED QUIET ${modules})
  set(files ${flipbook_needs_LINK_LIBRARIES})
  list(FILTER files INCLUDE REGEX "^/")
  list(REMOVE_DUPLICATES files)
  list(APPEND files ${flipbook_js_library})

  set(folder ${CMAKE_INSTALL_LIBDIR}/flipbook)
  set(flags ${flipbook_wasm_link_flags})
  foreach(file IN LISTS files)
    file(REAL_PATH ${file} file)
    install(FILES ${file} DESTINATION ${folder})
    cmake_path(GET file FILENAME name)
    if(name MATCHES "\\.js$")
      target_link_options(${target} INTERFACE
                          $<INSTALL_INTERFACE:--js-library=$<INSTALL_PREFIX>/${folder}/${name}>)
      list(APPEND flags --js-library=\${libdir}/flipbook/${name})
    else()
      target_link_libraries(${target} INTERFACE
                            $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${folder}/${name}>)
      list(APPEND flags \${libdir}/flipbook/${name})
    endif()
  endforeach()
  list(JOIN flags " " flags)
  set(${variable} ${flags} PARENT_SCOPE)
endfunction()
