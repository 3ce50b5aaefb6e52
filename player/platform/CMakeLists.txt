flipbook_part(platform SMALL USES base LINKS Threads::Threads ${CMAKE_DL_LIBS})
