find_package(ZLIB REQUIRED)
flipbook_part(pack USES formats image
              LINKS ZLIB::ZLIB PkgConfig::flipbook_deflate PkgConfig::flipbook_pictures)
