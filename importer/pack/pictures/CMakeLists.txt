flipbook_part(pack_pictures USES importer
              LINKS PkgConfig::flipbook_deflate PkgConfig::flipbook_pictures)
if(NOT MSVC)
  # Fused arithmetic rounds differently, and a pack should not depend on the processor.
  target_compile_options(flipbook_pack_pictures PRIVATE -ffp-contract=off)
endif()
