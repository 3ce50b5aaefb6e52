flipbook_part(api SMALL USES engine)
target_include_directories(flipbook_api PUBLIC ../include)
target_compile_definitions(flipbook_api PRIVATE FLIPBOOK_VERSION="${flipbook_VERSION}"
                           $<$<BOOL:${BUILD_SHARED_LIBS}>:FLIPBOOK_BUILDING_SHARED>)
