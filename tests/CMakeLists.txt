# The hash and the oracle need nothing but libc, so that they run cross-compiled.
add_library(closeby_test_support STATIC
  support/choice.c support/digest.c support/items.c support/setups.c
  oracle/answer.c oracle/contents.c oracle/crowd.c oracle/exam.c oracle/geometry.c
  oracle/pairs.c oracle/question.c oracle/rows.c oracle/terrain.c oracle/trial.c
  oracle/updates.c)
target_include_directories(closeby_test_support PUBLIC .)
target_link_libraries(closeby_test_support PUBLIC closeby::closeby)

set(expected_hashes ${CMAKE_CURRENT_SOURCE_DIR}/hash/expected.txt)
add_executable(closeby_hash hash/main.c)
target_link_libraries(closeby_hash PRIVATE closeby_test_support)
add_test(NAME hash COMMAND closeby_hash ${expected_hashes})
add_custom_target(update_hashes
  COMMAND closeby_hash > hashes.txt
  COMMAND ${CMAKE_COMMAND} -E copy hashes.txt ${expected_hashes})

add_executable(closeby_oracle oracle/main.c)
target_link_libraries(closeby_oracle PRIVATE closeby_test_support)
add_test(NAME oracle_quick COMMAND closeby_oracle --quick)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

# Labels: "slow" tests are too long under a sanitizer, and "threads" are for ThreadSanitizer.
set_tests_properties(hash PROPERTIES LABELS slow)
foreach(group builds sequences hills medium large)
  add_test(NAME oracle_${group} COMMAND closeby_oracle ${group})
  set_tests_properties(oracle_${group} PROPERTIES LABELS slow)
endforeach()

if(CMAKE_C_FLAGS MATCHES "fuzzer")
  add_executable(closeby_fuzz_calls fuzz/calls.c)
  target_link_libraries(closeby_fuzz_calls PRIVATE closeby_test_support)
  target_link_options(closeby_fuzz_calls PRIVATE -fsanitize=fuzzer)
endif()

add_library(closeby_test_fixtures STATIC fixtures/ledger.c fixtures/rig.c fixtures/world.c)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_path(CMOCKA_HEADERS cmocka.h REQUIRED)
target_include_directories(closeby_test_fixtures SYSTEM PUBLIC ${CMOCKA_HEADERS})
target_link_libraries(closeby_test_fixtures PUBLIC
  closeby_test_support closeby_scenes ${CMOCKA_LIBRARY})

function(add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "LABEL" "LAUNCHER")
  add_executable(closeby_test_${name} suites/${name}.c)
  target_link_libraries(closeby_test_${name} PRIVATE closeby_test_fixtures)
  add_test(NAME ${name} COMMAND ${suite_LAUNCHER} $<TARGET_FILE:closeby_test_${name}>)
  set_tests_properties(${name} PROPERTIES LABELS "${suite_LABEL}")
endfunction()

foreach(name cases cells crowd edges errors ids large_grids memory mirror out_of_memory results
    shapes wide_queries)
  add_suite(${name})
endforeach()
add_suite(settling LABEL slow)
add_suite(work LABEL slow)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_suite(threads LABEL threads)
  target_link_options(closeby_test_threads PRIVATE LINKER:--wrap=pthread_create)
  # A sanitizer changes the use of both address space and stack.
  if(NOT CMAKE_C_FLAGS MATCHES "sanitize")
    add_suite(limits LABEL slow LAUNCHER sh -c "ulimit -v 400000 && exec \"$0\"")
    add_suite(stack LABEL slow)
  endif()
endif()
