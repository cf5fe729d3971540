# Defines freshet::freshet and freshet::cli. They are static libraries, so a program links what they use.

include(CMakeFindDependencyMacro)
find_dependency(OpenMP COMPONENTS CXX)
find_dependency(Threads)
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

include(${CMAKE_CURRENT_LIST_DIR}/freshet-targets.cmake)
