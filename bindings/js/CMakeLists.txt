# closeby.wasm, and scenes.wasm for the benchmark. setup.sh gives this the WebAssembly toolchain.
cmake_minimum_required(VERSION 3.21)
project(closeby_js LANGUAGES C)

set(CLOSEBY_BUILD_SCENES ON)
add_subdirectory(../.. closeby EXCLUDE_FROM_ALL)

# A module with no main function, which exports these functions of a library.
function(add_module name library)
  file(CONFIGURE OUTPUT empty.c CONTENT "")
  add_executable(${name}_module ${PROJECT_BINARY_DIR}/empty.c)
  set_target_properties(${name}_module PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(${name}_module PRIVATE ${library})
  list(TRANSFORM ARGN PREPEND "LINKER:--export=")
  target_link_options(${name}_module PRIVATE
    -mexec-model=reactor LINKER:--strip-all LINKER:--export=malloc LINKER:--export=free ${ARGN})
endfunction()

file(STRINGS src/abi.ts functions REGEX "^  \"closeby_")
string(REGEX MATCHALL "closeby_[a-z_]+" functions "${functions}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/abi.ts)

add_module(closeby closeby::closeby ${functions})
add_module(scenes closeby_scenes scene_make scene_free)
