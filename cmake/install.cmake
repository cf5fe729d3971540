# What `cmake --install` installs: the command line, both libraries, their headers, and a package for
# `find_package(freshet)`.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/freshet)

set_target_properties(freshet_cli PROPERTIES EXPORT_NAME cli)
install(TARGETS freshet_app)
install(TARGETS freshet freshet_cli EXPORT freshet INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/freshet TYPE INCLUDE)
install(EXPORT freshet NAMESPACE freshet:: FILE freshet-targets.cmake DESTINATION ${package_folder})

if(TARGET freshet_parquet)
  install(TARGETS freshet_parquet EXPORT freshet LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/freshet)
  set_target_properties(freshet_parquet PROPERTIES EXPORT_NAME parquet_module)
  file(RELATIVE_PATH to_module ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/freshet)
  set_property(TARGET freshet_app APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_module}")
endif()

write_basic_package_version_file(freshet-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/freshet-config.cmake ${PROJECT_BINARY_DIR}/freshet-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/metis.cmake
        DESTINATION ${package_folder})
