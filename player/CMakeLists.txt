foreach(part timeline director frames text picture gl audio api)
  add_subdirectory(${part})
endforeach()
