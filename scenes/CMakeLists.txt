add_library(closeby_scenes STATIC scenes.c)
target_include_directories(closeby_scenes PUBLIC .)
set_target_properties(closeby_scenes PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(NOT MSVC)
  # A fused multiply-add would give other bytes on platforms that have one.
  target_compile_options(closeby_scenes PRIVATE -ffp-contract=off)
  target_link_libraries(closeby_scenes PUBLIC m)
endif()
