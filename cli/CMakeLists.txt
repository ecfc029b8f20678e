# For base/number.cpp alone.
enable_language(CXX)

find_path(LIBCSV_INCLUDE_DIR csv.h REQUIRED)
find_library(LIBCSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(closeby_cli ${sources})
set_target_properties(closeby_cli PROPERTIES
  OUTPUT_NAME closeby
  CXX_STANDARD 17
  CXX_STANDARD_REQUIRED ON
  LINKER_LANGUAGE C)
target_compile_definitions(closeby_cli PRIVATE _XOPEN_SOURCE=700)
target_include_directories(closeby_cli PRIVATE . ${LIBCSV_INCLUDE_DIR})
target_link_libraries(closeby_cli PRIVATE closeby::closeby closeby_scenes ${LIBCSV_LIBRARY} m)

if(CLOSEBY_INSTALL)
  install(TARGETS closeby_cli)
  install(FILES closeby.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(CLOSEBY_BUILD_TESTS)
  add_subdirectory(../tests/cli tests)
endif()
