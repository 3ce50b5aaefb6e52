flipbook_part(script USES formats)

# Tables that are built once, as in formats/.
if(NOT MSVC)
  target_compile_options(flipbook_script PRIVATE $<$<CONFIG:Release>:-Os>)
endif()
