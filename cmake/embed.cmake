# flipbook_embed(TARGET FUNCTION [GZIPPED] file...)
#
# Compiles the files into TARGET, behind `std::span<const EmbeddedFile> FUNCTION()`
# (formats/base/embedded.hpp). GZIPPED ones take less of the library, and the first call inflates them.
# The npm package's shaders lose their comments and indents, and keep their line numbers.
# This same file, run as a script, writes that source.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(flipbook_embed target function)
    cmake_parse_arguments(PARSE_ARGV 2 arg GZIPPED "" "")
    set(files ${arg_UNPARSED_ARGUMENTS})
    set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${function}.cpp)
    add_custom_command(OUTPUT ${output} DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${files}" -DOUTPUT=${output}
              -DGZIPPED=${arg_GZIPPED} -DBARE=${FLIPBOOK_JAVASCRIPT}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    target_sources(${target} PRIVATE ${output})
    set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    if(MINGW)
      # Or the empty room for inflated files would be stored too.
      set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -fno-data-sections)
    endif()
  endfunction()
  return()
endif()

set(header formats/base/embedded.hpp)
set(arrays "")
set(entries "")
set(index 0)
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME)
  set(content file${index})
  if(GZIPPED)
    set(header formats/image/gunzip.hpp)
    file(SIZE ${file} size)
    string(APPEND arrays "  static std::uint8_t room${index}[${size}];\n")
    set(content "gunzip(file${index}, room${index})")
    file(ARCHIVE_CREATE OUTPUT ${OUTPUT}.gz PATHS ${file} FORMAT raw COMPRESSION GZip
         COMPRESSION_LEVEL 9)
    file(READ ${OUTPUT}.gz hex HEX OFFSET 8)
    string(PREPEND hex 1f8b080000000000)  # the same header, without the time of day
  elseif(BARE AND name MATCHES "\\.(frag|vert|glsl)$")
    file(READ ${file} text)
    string(REGEX REPLACE " *//[^\n]*" "" text "${text}")
    string(REGEX REPLACE "\n +" "\n" text "${text}")
    string(HEX "${text}" hex)
  else()
    file(READ ${file} hex HEX)
  endif()
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "  static constexpr std::uint8_t file${index}[] = {${bytes}};\n")
  string(APPEND entries "{\"${name}\", ${content}}, ")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"${header}\"
namespace flipbook::core {
std::span<const EmbeddedFile> ${FUNCTION}() {
${arrays}  static const EmbeddedFile files[] = {${entries}};
  return files;
}
}
")
