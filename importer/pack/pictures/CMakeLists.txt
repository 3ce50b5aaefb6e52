flipbook_part(pack_pictures USES importer
              LINKS PkgConfig::flipbook_deflate PkgConfig::flipbook_pictures)
