flipbook_part(platform USES base LINKS Threads::Threads ${CMAKE_DL_LIBS})
