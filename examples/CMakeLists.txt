foreach(name neighbors game_loop)
  add_executable(closeby_example_${name} ${name}.c)
  target_link_libraries(closeby_example_${name} PRIVATE closeby::closeby)
endforeach()

if(CLOSEBY_BUILD_TESTS)
  add_test(NAME example_neighbors COMMAND closeby_example_neighbors)
  set_tests_properties(example_neighbors PROPERTIES PASS_REGULAR_EXPRESSION
    "^imp is near: orc\norc is near: (imp bat|bat imp)\nbat is near: orc\nelf is near:\n$")

  add_test(NAME example_game_loop COMMAND closeby_example_game_loop)
  set_tests_properties(example_game_loop PROPERTIES PASS_REGULAR_EXPRESSION
    "[1-9][0-9]* enemies shot, [1-9][0-9]* bullets in walls, [1-9][0-9]* entered .*, [1-9][0-9]* left")
endif()
