find_package(Iconv REQUIRED)

flipbook_part(footage USES pixels units LINKS PkgConfig::AVUTIL Iconv::Iconv)
