flipbook_part(footage USES pixels units LINKS PkgConfig::AVUTIL)
