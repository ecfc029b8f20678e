# Everything around the library. Each CLOSEBY_BUILD_<PART> is ON, OFF or AUTO. AUTO builds the part
# if its dependencies are there.

# Declares the option, and sets build_<part>. The optional arguments are a header that the part
# needs, and the Debian package that has it.
function(closeby_part part default)
  cmake_parse_arguments(PARSE_ARGV 2 needs "" "HEADER;PACKAGE" "")
  string(TOUPPER CLOSEBY_BUILD_${part} option)
  if(NOT DEFINED ${option})
    set(${option} ${default} CACHE STRING "Build ${part}/: ON, OFF or AUTO")
  endif()
  set(wanted ${${option}})

  if(wanted AND needs_HEADER)
    find_path(${option}_HEADERS ${needs_HEADER})
    mark_as_advanced(${option}_HEADERS)
    if(NOT ${option}_HEADERS)
      set(reason "${needs_HEADER} was not found (on Debian, install ${needs_PACKAGE})")
      if(NOT wanted STREQUAL "AUTO")
        message(FATAL_ERROR "${option} is ${wanted}, but ${reason}")
      endif()
      message(STATUS "closeby: skipping ${part}/, since ${reason}")
      set(wanted OFF)
    endif()
  endif()
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    set(wanted OFF)
  endif()
  set(build_${part} ${wanted} PARENT_SCOPE)
endfunction()

set(usual OFF)
if(standalone)
  set(usual AUTO)
endif()

closeby_part(scenes OFF)
closeby_part(cli ${usual} HEADER csv.h PACKAGE libcsv-dev)
closeby_part(examples ${usual})
closeby_part(bench OFF)
if(CMAKE_CROSSCOMPILING)
  # The oracle, the hash and the vector operations need only libc.
  closeby_part(tests ${usual})
else()
  closeby_part(tests ${usual} HEADER cmocka.h PACKAGE libcmocka-dev)
endif()

if(build_cli OR build_tests OR build_examples OR build_bench)
  set(build_scenes ON)
endif()
# The parts read this to tell whether to add their own tests.
set(CLOSEBY_BUILD_TESTS ${build_tests})

foreach(part scenes cli tests examples bench)
  if(build_${part})
    add_subdirectory(${part})
  endif()
endforeach()
if(build_tests)
  add_subdirectory(tests/simd)
endif()
