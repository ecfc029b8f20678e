find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(topic search tables output options instruments pictures manual)
  add_test(NAME cli_${topic}
    COMMAND Python3::Interpreter -B -m unittest test_${topic}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli_${topic} PROPERTIES ENVIRONMENT CLOSEBY=$<TARGET_FILE:closeby_cli>)
endforeach()
