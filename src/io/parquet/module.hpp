#pragma once

#include "io/parquet_module.hpp"

namespace arrow {
class MemoryPool;
}
namespace parquet {
class ParquetFileReader;
}

namespace freshet::io {

std::unique_ptr<ParquetFile> open_with_arrow(const std::string& path);
std::unique_ptr<ParquetEncoder> encode_with_arrow(const std::vector<ParquetTarget>& columns);

/// `leaf` is the place of `field` among the columns that hold values.
std::unique_ptr<ParquetCursor> make_arrow_cursor(parquet::ParquetFileReader& file, arrow::MemoryPool& pool,
                                                 int leaf, const ParquetField& field);

}  // namespace freshet::io
