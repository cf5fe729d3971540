cmake_minimum_required(VERSION 3.22)
project(freshet VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Graph analytics that stay fresh as edges come and go")

option(FRESHET_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FRESHET_BUILD_BENCHMARKS "Build the benchmarks in perf/" ${PROJECT_IS_TOP_LEVEL})
option(FRESHET_INSTALL "Install the command line, the libraries and a CMake package" ${PROJECT_IS_TOP_LEVEL})
option(FRESHET_WARNINGS_AS_ERRORS "Stop at the first compiler warning" OFF)
option(FRESHET_JEMALLOC "Link the executables with jemalloc" ON)
option(FRESHET_PLAIN_THREADS "Run loops on std::thread, which ThreadSanitizer can follow" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(absl REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)  # newer fmt/core.h has fmt::format only with this
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(rdkafka REQUIRED IMPORTED_TARGET rdkafka>=2.0)
include(cmake/metis.cmake)
if(NOT TARGET freshet::metis)
  message(FATAL_ERROR "Freshet needs METIS 5; on Debian, install libmetis-dev")
endif()

# Only executables link this: a library must leave the choice of allocator to the program that loads it.
add_library(freshet_allocator INTERFACE)
if(FRESHET_JEMALLOC)
  pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET jemalloc)
  target_link_libraries(freshet_allocator INTERFACE PkgConfig::jemalloc)
  target_sources(freshet_allocator INTERFACE ${PROJECT_SOURCE_DIR}/apps/allocator.cpp)
endif()

# Gives `target` the project's warnings.
function(freshet_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                         $<$<BOOL:${FRESHET_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

file(GLOB_RECURSE freshet_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER freshet_sources EXCLUDE REGEX "/src/(cli|io/parquet)/[^/]*$")
add_library(freshet ${freshet_sources})
add_library(freshet::freshet ALIAS freshet)
target_compile_features(freshet PUBLIC cxx_std_20)
target_include_directories(freshet PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_compile_definitions(freshet PRIVATE $<$<BOOL:${FRESHET_PLAIN_THREADS}>:FRESHET_PLAIN_THREADS>)
# Eigen is headers alone, so those who link an installed Freshet need none.
target_link_libraries(freshet PRIVATE OpenMP::OpenMP_CXX Threads::Threads absl::btree $<BUILD_INTERFACE:Eigen3::Eigen> fmt::fmt
                      LibArchive::LibArchive ZLIB::ZLIB PkgConfig::hwloc PkgConfig::highway PkgConfig::xxhash
                      freshet::metis)
# librdkafka is loaded only by a run that names a topic, so it is not linked.
target_include_directories(freshet SYSTEM PRIVATE ${rdkafka_INCLUDE_DIRS})
target_link_libraries(freshet PRIVATE ${CMAKE_DL_LIBS})
freshet_warnings(freshet)
include(cmake/parquet.cmake)

if(FRESHET_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(src/cli)
add_subdirectory(apps)

if(FRESHET_INSTALL)
  include(cmake/install.cmake)
endif()
if(FRESHET_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(FRESHET_BUILD_BENCHMARKS)
  add_subdirectory(perf)
endif()
