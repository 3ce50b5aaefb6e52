# Neither comes with a file for pkg-config or CMake.
find_path(FLIPBOOK_GETTEXTPO_INCLUDE_DIR gettext-po.h REQUIRED)
find_library(FLIPBOOK_GETTEXTPO_LIBRARY gettextpo REQUIRED)
find_path(FLIPBOOK_CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(FLIPBOOK_CSV_LIBRARY csv REQUIRED)

flipbook_part(exchange SMALL USES footage system
              LINKS ${FLIPBOOK_GETTEXTPO_LIBRARY} ${FLIPBOOK_CSV_LIBRARY})
target_include_directories(flipbook_exchange SYSTEM PRIVATE ${FLIPBOOK_GETTEXTPO_INCLUDE_DIR}
                                                            ${FLIPBOOK_CSV_INCLUDE_DIR})
