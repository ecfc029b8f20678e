# The extension module. The root adds this folder when pip builds the package.

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module NumPy)

file(GLOB module_sources CONFIGURE_DEPENDS src/*.c)
python_add_library(_core MODULE WITH_SOABI ${module_sources})
target_link_libraries(_core PRIVATE closeby::closeby Python::NumPy)
set_target_properties(_core PROPERTIES C_VISIBILITY_PRESET hidden)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Another copy of closeby in the same process must not take the place of this one.
  target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
endif()
install(TARGETS _core DESTINATION closeby)

# For bench.sh, which turns the scenes on: the same calls from C. It is not installed.
if(TARGET closeby_scenes)
  add_library(closeby_frames MODULE ../frames.c)
  target_link_libraries(closeby_frames PRIVATE closeby::closeby closeby_scenes)
endif()
