cmake_minimum_required(VERSION 3.21)

file(STRINGS include/closeby.h version REGEX "^#define CLOSEBY_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(closeby
  VERSION ${version}
  DESCRIPTION "Exact, repeatable neighbour search in 2D and 3D"
  LANGUAGES C)

# Inside another project or a Python wheel, the default is the static library and nothing else.
set(standalone OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  set(standalone ON)
endif()

include(CMakeDependentOption)
include(GNUInstallDirs)
get_property(platform_has_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
cmake_dependent_option(CLOSEBY_BUILD_SHARED "Build the shared library beside the static one"
  ${standalone} platform_has_shared OFF)
option(CLOSEBY_INSTALL "Add the install and package rules" ${standalone})

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  if(MSVC)
    add_compile_options(/W3)
  else()
    # In the API, a field that is left out means the default.
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  endif()
  enable_testing()
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
if(NOT MSVC)
  # Every step rounds as IEEE says, whatever flags a parent project has for its own code.
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off;-fno-fast-math>")
endif()

include(cmake/library.cmake)
include(cmake/parts.cmake)
if(SKBUILD)
  add_subdirectory(bindings/python)
endif()
if(CLOSEBY_INSTALL)
  include(cmake/install.cmake)
endif()
