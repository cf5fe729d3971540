#include "io/parquet_module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

namespace freshet::io {

#ifdef FRESHET_PARQUET_MODULE

const ParquetModule& parquet_module(const std::string& path, Error::Kind /*kind*/) {
  static const ParquetModule* const loaded = [&] {
    void* handle = ::dlopen(FRESHET_PARQUET_MODULE, RTLD_LAZY | RTLD_LOCAL);
    if (void* table = handle == nullptr ? nullptr : ::dlsym(handle, "freshet_parquet_module"))
      return static_cast<const ParquetModule*>(table);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
    const char* cause = ::dlerror();
    throw Error(
        path, 0,
        fmt::format("Parquet needs a module that cannot be loaded ({}); install Freshet again, or add "
                    "the folder of that file to LD_LIBRARY_PATH",
                    cause));
  }();
  return *loaded;
}

#else

const ParquetModule& parquet_module(const std::string& path, Error::Kind kind) {
  throw Error(
      fmt::format("{}: Parquet needs Apache Arrow, and this Freshet was built without it; build it in "
                  "the conda environment of environment.yml, as docs/parquet.md shows, or use CSV",
                  path),
      kind);
}

#endif

}  // namespace freshet::io
