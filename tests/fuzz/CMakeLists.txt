# scripts/fuzz builds this with Clang. Elsewhere the target is only for the linters.
add_executable(reader_fuzzer EXCLUDE_FROM_ALL reader_fuzzer.cpp)
target_include_directories(reader_fuzzer PRIVATE .. ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
get_target_property(reader_libraries freshet LINK_LIBRARIES)
target_link_libraries(reader_fuzzer PRIVATE ${reader_libraries})
freshet_warnings(reader_fuzzer)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
  # The readers need only the lowest parts, and the others are slow to compile.
  get_target_property(reader_sources freshet SOURCES)
  list(FILTER reader_sources INCLUDE REGEX "/src/(base|runtime|io)/")
  target_sources(reader_fuzzer PRIVATE ${reader_sources})
  target_compile_definitions(reader_fuzzer PRIVATE FRESHET_PLAIN_THREADS)
  target_link_options(reader_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
