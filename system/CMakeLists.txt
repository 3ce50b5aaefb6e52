if(WIN32)
  set(libraries shell32)
else()
  find_package(Iconv REQUIRED)
  set(libraries Iconv::Iconv)
endif()

flipbook_part(system SMALL USES platform LINKS ${libraries})
add_subdirectory(gl)
