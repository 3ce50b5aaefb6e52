flipbook_part(pack USES formats image LINKS PkgConfig::flipbook_deflate PkgConfig::flipbook_pictures)
