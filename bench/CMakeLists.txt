enable_language(CXX)
find_package(Boost 1.74 REQUIRED)
find_package(embree 3 REQUIRED)
find_package(fmt REQUIRED)
find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# No fused multiply-add, so that the peers' answers can be compared exactly. Structs are filled in
# by name, and what is left out is zero.
add_compile_options(-ffp-contract=off -Wno-missing-field-initializers)

# These see the library's header alone, so that they are not rebuilt when it is tuned.
add_library(closeby_bench_native OBJECT
  peers/embree.cpp peers/hand_grid.cpp peers/hash_grid.cpp peers/nanoflann.cpp peers/rtree.cpp
  machine.cpp)
target_compile_options(closeby_bench_native PRIVATE -O3 -march=native)
target_compile_definitions(closeby_bench_native PRIVATE BOOST_ALLOW_DEPRECATED_HEADERS)
target_include_directories(closeby_bench_native PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(closeby_bench_native SYSTEM PRIVATE ${NANOFLANN_INCLUDE_DIR})
target_link_libraries(closeby_bench_native PUBLIC closeby_scenes Boost::headers embree)

add_executable(closeby_bench
  answer.cpp csv.cpp items.cpp library.cpp main.cpp measure.cpp report.cpp campaign.cpp
  workload.cpp
  sections/claims.cpp sections/cliffs.cpp sections/defaults.cpp sections/limits.cpp sections/matrix.cpp
  sections/races.cpp)
target_link_libraries(closeby_bench PRIVATE
  closeby_bench_native closeby::closeby fmt::fmt ${CSV_LIBRARY})
