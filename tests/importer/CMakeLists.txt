find_package(OpenEXR 3 REQUIRED)
flipbook_tests(LINKS flipbook_upkeep OpenEXR::OpenEXR PkgConfig::flipbook_pictures
               NEEDS sceneimport)

if(NOT WIN32)
  # It is loaded before a sanitizer's own library, so it is built with none.
  add_library(lower_layer MODULE lower_layer/lower_layer.cpp)
  target_compile_features(lower_layer PRIVATE cxx_std_20)
  target_link_libraries(lower_layer PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(importer_tests lower_layer)
endif()

flipbook_add_folders()
