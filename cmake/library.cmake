# The static library, closeby::closeby, and from the same objects the shared one, closeby::shared.

set(closeby_system_libraries "")
if(UNIX)
  set(THREADS_PREFER_PTHREAD_FLAG ON)
  find_package(Threads REQUIRED)
  set(closeby_system_libraries ${CMAKE_THREAD_LIBS_INIT} m)
endif()

file(GLOB library_sources CONFIGURE_DEPENDS src/*.c src/base/*.c src/engines/*.c)
add_library(closeby STATIC ${library_sources})
add_library(closeby::closeby ALIAS closeby)
set(library_targets closeby)

target_include_directories(closeby PRIVATE src)
set_target_properties(closeby PROPERTIES C_VISIBILITY_PRESET hidden)
if(platform_has_shared)
  set_target_properties(closeby PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
if(MSVC)
  # closeby.lib is the import library.
  set_target_properties(closeby PROPERTIES OUTPUT_NAME closeby_static)
  target_compile_options(closeby PRIVATE /fp:precise)
else()
  # The kernels are vectorised and unrolled by hand, so -O3 mostly adds bytes.
  target_compile_options(closeby PRIVATE $<$<CONFIG:Release>:-O2> -fno-math-errno)
endif()
if(MINGW)
  # The assembler macros in src/base/compiler.h must stay in the same unit as the code.
  target_compile_options(closeby PRIVATE -fno-lto)
endif()

if(CLOSEBY_BUILD_SHARED)
  add_library(closeby_shared SHARED $<TARGET_OBJECTS:closeby>)
  add_library(closeby::shared ALIAS closeby_shared)
  list(APPEND library_targets closeby_shared)
  # Before 1.0, a minor version may change the ABI.
  set_target_properties(closeby_shared PROPERTIES
    OUTPUT_NAME closeby
    EXPORT_NAME shared
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

  if(WIN32)
    # With dllexport in the objects, every program that links the static library would export too.
    file(STRINGS include/closeby.h exports REGEX "^CLOSEBY_API ")
    string(REGEX MATCHALL "closeby_[a-z0-9_]+\\(" exports "${exports}")
    string(REPLACE "(" "\n" exports ${exports})
    file(CONFIGURE OUTPUT closeby.def CONTENT "EXPORTS\n${exports}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/closeby.h)
    target_sources(closeby_shared PRIVATE ${PROJECT_BINARY_DIR}/closeby.def)
    set_target_properties(closeby_shared PROPERTIES PREFIX "")
  endif()
endif()

foreach(target IN LISTS library_targets)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
target_link_libraries(closeby PUBLIC ${closeby_system_libraries})
if(CLOSEBY_BUILD_SHARED)
  target_link_libraries(closeby_shared PRIVATE ${closeby_system_libraries})
endif()
