# `cmake --install` gives the command, and a package for find_package(jdmix).

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/jdmix)

install(TARGETS jdmix-cli)
install(TARGETS jdmix EXPORT jdmix-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/jdmix TYPE INCLUDE)
install(EXPORT jdmix-targets NAMESPACE jdmix:: DESTINATION ${package_folder})

configure_file(cmake/jdmix-config.cmake.in jdmix-config.cmake @ONLY)
write_basic_package_version_file(jdmix-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/jdmix-config.cmake ${PROJECT_BINARY_DIR}/jdmix-config-version.cmake
  DESTINATION ${package_folder})
