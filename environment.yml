# Everything that builds and tests Freshet, Parquet included, without root. See docs/parquet.md.
name: freshet
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - pkg-config
  - cli11
  - eigen 3.4.*  # the build asks for version 3
  - fmt
  - isa-l
  - jemalloc
  - libabseil
  - libarchive
  - libhwloc
  - libhwy
  - libparquet >=25
  - librdkafka >=2.0
  - metis
  - nlohmann_json
  - simdjson
  - xxhash
  - zlib
  # For the tests and benchmarks.
  - benchmark
  - gmock
  - gtest
  - igraph 0.10.*  # version 1 has another interface
