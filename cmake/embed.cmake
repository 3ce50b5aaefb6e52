# flipbook_embed(TARGET FUNCTION file...)
#
# Compiles the files into TARGET, behind `std::span<const EmbeddedFile> FUNCTION()`
# (formats/base/embedded.hpp). This same file, run as a script, writes that source.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(flipbook_embed target function)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${function}.cpp)
    add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${ARGN}" -DOUTPUT=${output}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    target_sources(${target} PRIVATE ${output})
    set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endfunction()
  return()
endif()

set(arrays "")
set(entries "")
set(index 0)
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "  static constexpr std::uint8_t file${index}[] = {${bytes}};\n")
  string(APPEND entries "{\"${name}\", file${index}}, ")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"formats/base/embedded.hpp\"
namespace flipbook::core {
std::span<const EmbeddedFile> ${FUNCTION}() {
${arrays}  static constexpr EmbeddedFile files[] = {${entries}};
  return files;
}
}
")
