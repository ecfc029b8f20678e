# The hash and the oracle need nothing but libc, so that they run cross-compiled.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(closeby_test_support STATIC ${support_sources})
target_include_directories(closeby_test_support PUBLIC .)
target_link_libraries(closeby_test_support PUBLIC closeby::closeby)

set(expected_hashes ${CMAKE_CURRENT_SOURCE_DIR}/hash/expected.txt)
add_executable(closeby_hash hash/main.c)
target_link_libraries(closeby_hash PRIVATE closeby_test_support)
add_test(NAME hash COMMAND closeby_hash ${expected_hashes})
add_custom_target(update_hashes
  COMMAND closeby_hash > hashes.txt
  COMMAND ${CMAKE_COMMAND} -E copy hashes.txt ${expected_hashes})
