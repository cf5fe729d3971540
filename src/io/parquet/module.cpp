// The one symbol that the module shows.

#include "io/parquet/module.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): a name for dlsym
extern "C" [[gnu::visibility("default")]] const freshet::io::ParquetModule freshet_parquet_module{
    freshet::io::open_with_arrow, freshet::io::encode_with_arrow};
