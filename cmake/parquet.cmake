# Parquet needs Apache Arrow, the one optional part of the build. Arrow and the hundred libraries under it take
# 30 ms to load, so only a module links them, and only a run that meets a Parquet file loads that. Programs
# find the module through their run path.

set(FRESHET_PARQUET AUTO CACHE STRING "Read and write Parquet through Apache Arrow: ON, OFF or AUTO")
set_property(CACHE FRESHET_PARQUET PROPERTY STRINGS AUTO ON OFF)
if(NOT FRESHET_PARQUET)
  return()
endif()

# Arrow's package would take a version that is asked for as the only major one that will do.
find_package(Parquet CONFIG QUIET)
if(NOT TARGET Parquet::parquet_shared OR Parquet_VERSION VERSION_LESS 25)
  if(NOT FRESHET_PARQUET STREQUAL "AUTO")
    message(FATAL_ERROR "Parquet needs Apache Arrow 25 or later; environment.yml has it (see docs/parquet.md)")
  endif()
  message(STATUS "Building without Parquet, which needs Apache Arrow 25 or later (see docs/parquet.md)")
  return()
endif()
message(STATUS "Building with Parquet, through Apache Arrow ${Parquet_VERSION}")

set(parquet_folder ${PROJECT_BINARY_DIR}/lib/freshet)
file(GLOB parquet_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/io/parquet/*.cpp)
add_library(freshet_parquet MODULE ${parquet_sources})
target_include_directories(freshet_parquet PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(freshet_parquet PRIVATE Parquet::parquet_shared Arrow::arrow_shared)
set_target_properties(freshet_parquet PROPERTIES OUTPUT_NAME freshet_parquet-${PROJECT_VERSION}
                      LIBRARY_OUTPUT_DIRECTORY ${parquet_folder} CXX_VISIBILITY_PRESET hidden
                      INSTALL_RPATH_USE_LINK_PATH ON)
freshet_warnings(freshet_parquet)

set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/io/parquet_module.cpp APPEND PROPERTY COMPILE_DEFINITIONS
             FRESHET_PARQUET_MODULE="$<TARGET_FILE_NAME:freshet_parquet>")
add_dependencies(freshet freshet_parquet)
if(PROJECT_IS_TOP_LEVEL)
  list(APPEND CMAKE_BUILD_RPATH ${parquet_folder})
else()
  target_link_options(freshet INTERFACE $<BUILD_INTERFACE:LINKER:-rpath,${parquet_folder}>)
endif()
