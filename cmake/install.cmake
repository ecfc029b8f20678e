# The install rules, the files for find_package and pkg-config, and the CPack archive.

install(TARGETS ${library_targets} EXPORT closeby)
install(FILES include/closeby.h TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/closeby)
# The targets name the system libraries directly, so the export is the whole package file.
install(EXPORT closeby NAMESPACE closeby:: FILE closebyConfig.cmake DESTINATION ${config_dir})
write_basic_package_version_file(closebyConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/closebyConfigVersion.cmake DESTINATION ${config_dir})

# The paths in closeby.pc start from its own folder, so that an archive can be unpacked anywhere.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM closeby_system_libraries REPLACE "^([^-])" "-l\\1" OUTPUT_VARIABLE pc_private)
list(JOIN pc_private " " pc_private)
configure_file(cmake/closeby.pc.in closeby.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/closeby.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  else()
    set(CPACK_GENERATOR TGZ)
  endif()
  set(CPACK_PACKAGE_VENDOR "the closeby authors")
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
