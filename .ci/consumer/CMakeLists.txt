# A user's project. It takes closeby from the git URL in CLOSEBY_URL, or else as installed.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(CLOSEBY_URL)
  include(FetchContent)
  FetchContent_Declare(closeby GIT_REPOSITORY ${CLOSEBY_URL} GIT_TAG ${CLOSEBY_TAG})
  FetchContent_MakeAvailable(closeby)
else()
  find_package(closeby 0.1 REQUIRED)
  add_executable(example_shared example.c)
  target_link_libraries(example_shared PRIVATE closeby::shared)
endif()

add_executable(example example.c)
target_link_libraries(example PRIVATE closeby::closeby)
