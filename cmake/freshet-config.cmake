# Defines freshet::freshet and freshet::cli. They are static libraries, so a program links what they use.
# librdkafka is not among that: it is loaded when a topic is named. Nor is Arrow, which comes with a module.

include(CMakeFindDependencyMacro)
find_dependency(OpenMP COMPONENTS CXX)
find_dependency(Threads)
find_dependency(absl)
find_dependency(fmt)
find_dependency(LibArchive)
find_dependency(ZLIB)
find_dependency(PkgConfig)
pkg_check_modules(hwloc QUIET IMPORTED_TARGET hwloc)
pkg_check_modules(highway QUIET IMPORTED_TARGET libhwy)
pkg_check_modules(xxhash QUIET IMPORTED_TARGET libxxhash)
if(NOT (hwloc_FOUND AND highway_FOUND AND xxhash_FOUND))
  set(freshet_FOUND FALSE)
  set(freshet_NOT_FOUND_MESSAGE "Freshet needs hwloc, libhwy and libxxhash, and pkg-config does not find them all")
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/metis.cmake)
if(NOT TARGET freshet::metis)
  set(freshet_FOUND FALSE)
  set(freshet_NOT_FOUND_MESSAGE "Freshet needs METIS, whose library or header is missing")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/freshet-targets.cmake)

# A build with Parquet has this module, which a program looks for along its run path.
if(TARGET freshet::parquet_module)
  set_property(TARGET freshet::freshet APPEND PROPERTY INTERFACE_LINK_OPTIONS
               "LINKER:-rpath,$<TARGET_FILE_DIR:freshet::parquet_module>")
endif()
