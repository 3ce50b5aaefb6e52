find_package(ZLIB REQUIRED)
flipbook_part(pack SMALL FAST packed_clip.cpp sheet.cpp USES formats image
              LINKS ZLIB::ZLIB PkgConfig::flipbook_deflate PkgConfig::flipbook_pictures)
