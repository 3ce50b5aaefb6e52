# Script behind flipbook_part: every "folder/header" that FILES include must be in FOLDERS.
cmake_minimum_required(VERSION 3.25)

foreach(file IN LISTS FILES)
  file(STRINGS ${file} includes REGEX "^#include \".+/.+\"")
  foreach(line IN LISTS includes)
    string(REGEX REPLACE "^#include \"(.+)/[^/]+\".*" "\\1" folder "${line}")
    if(NOT folder IN_LIST FOLDERS)
      list(JOIN FOLDERS ", " allowed)
      message(FATAL_ERROR "${file} includes from ${folder}, but may use only ${allowed}")
    endif()
  endforeach()
endforeach()
file(TOUCH ${STAMP})
