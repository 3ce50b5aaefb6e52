# 64-bit Windows, with Debian's MinGW-w64.
set(flipbook_target windows)
set(flipbook_static_runtime -static)
include(${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
