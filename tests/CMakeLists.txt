find_package(GTest REQUIRED)

# A test's own code takes longer to optimise than to run.
add_compile_options($<$<CONFIG:Release>:-O1>)

# One program for each folder, which mirrors a part of src/.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
foreach(source ${test_sources})
  cmake_path(GET source PARENT_PATH part)
  if(NOT TARGET ${part}_tests)
    add_executable(${part}_tests)
    target_include_directories(${part}_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${part}_tests PRIVATE freshet::freshet fmt::fmt GTest::gmock GTest::gtest_main)
    freshet_warnings(${part}_tests)
    add_test(NAME ${part} COMMAND ${part}_tests)
  endif()
  target_sources(${part}_tests PRIVATE ${source})
endforeach()

# The oracle and the random streams.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_options(test_support PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(test_support PUBLIC freshet::freshet GTest::gtest PRIVATE fmt::fmt)
freshet_warnings(test_support)

pkg_check_modules(igraph REQUIRED IMPORTED_TARGET igraph)
target_link_libraries(conformance_tests PRIVATE test_support PkgConfig::igraph)
target_link_libraries(algorithms_tests PRIVATE test_support)
target_link_libraries(engine_tests PRIVATE test_support)
# The longest suite starts first.
set_tests_properties(conformance PROPERTIES COST 100)

# For the mock cluster in support/kafka.hpp.
target_link_libraries(io_tests PRIVATE PkgConfig::rdkafka)
target_link_libraries(cli_tests PRIVATE PkgConfig::rdkafka)

add_test(NAME layer_check COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_layers_test.sh)

target_link_libraries(cli_tests PRIVATE freshet::cli)
target_compile_definitions(cli_tests PRIVATE FRESHET_EXECUTABLE="$<TARGET_FILE:freshet_app>")
add_dependencies(cli_tests freshet_app)

# For the samples, and what the fuzzer found.
foreach(part io cli)
  target_compile_definitions(${part}_tests PRIVATE FRESHET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endforeach()
add_subdirectory(fuzz)
