find_package(benchmark REQUIRED)

add_library(freshet_workload STATIC workload.cpp)
target_link_libraries(freshet_workload PUBLIC freshet::freshet benchmark::benchmark)
freshet_warnings(freshet_workload)

file(GLOB bench_sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source ${bench_sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE freshet_workload fmt::fmt benchmark::benchmark_main freshet_allocator)
  freshet_warnings(${name})
endforeach()
