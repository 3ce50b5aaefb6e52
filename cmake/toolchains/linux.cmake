# Any 64-bit Linux with glibc 2.28, with conda-forge's GCC.
set(flipbook_target linux)
set(flipbook_static_runtime "-static-libgcc -static-libstdc++ -Wl,--as-needed")
include(${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)

set(CMAKE_C_COMPILER ${flipbook_cache}/compiler/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${flipbook_cache}/compiler/bin/x86_64-conda-linux-gnu-g++)
list(APPEND CMAKE_FIND_ROOT_PATH ${flipbook_cache}/compiler/x86_64-conda-linux-gnu/sysroot)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# A game copies one file, so the library's own name is the one that programs ask for.
set(CMAKE_PLATFORM_NO_VERSIONED_SONAME ON)
