flipbook_part(write USES image script LINKS PkgConfig::flipbook_deflate)
