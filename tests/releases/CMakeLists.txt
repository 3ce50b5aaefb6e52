# Each old game is built twice: with the headers of its day, as a shipped binary was, and with today's.
foreach(language c cpp)
  foreach(headers then now)
    add_executable(game_${language}_${headers} 0.1.0/game.${language})
    flipbook_test_defaults(game_${language}_${headers})
    target_link_libraries(game_${language}_${headers} PRIVATE flipbook::player)
    set_target_properties(game_${language}_${headers} PROPERTIES LINKER_LANGUAGE CXX
                          RUNTIME_OUTPUT_DIRECTORY ${flipbook_BINARY_DIR}/bin)
    list(APPEND games game_${language}_${headers})
  endforeach()
  target_include_directories(game_${language}_then BEFORE PRIVATE 0.1.0/include)
endforeach()

flipbook_tests(NEEDS ${games} sceneplay sceneimport)
