find_package(GTest REQUIRED)

# One program for each folder, which mirrors a part of src/.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
foreach(source ${test_sources})
  cmake_path(GET source PARENT_PATH part)
  if(NOT TARGET ${part}_tests)
    add_executable(${part}_tests)
    target_include_directories(${part}_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${part}_tests PRIVATE freshet::freshet fmt::fmt GTest::gmock GTest::gtest_main)
    add_test(NAME ${part} COMMAND ${part}_tests)
  endif()
  target_sources(${part}_tests PRIVATE ${source})
endforeach()
