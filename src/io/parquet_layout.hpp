#pragma once

// Which columns of a Parquet file play which part. The names count as the header of a text does.

#include <string>

#include "io/layout.hpp"
#include "io/parquet_module.hpp"

namespace freshet::io {

/// Throws if the roles cannot be told, or a column's type does not suit its role. It decodes the first rows
/// of a time that needs a unit, and of text short enough to be an operation that has no known name.
Layout parquet_layout(const ParquetFile& file, const std::string& path, const ReadOptions& options);

/// As `Source::read_weights`.
void use_parquet_weights(Layout& layout, WeightUse use, const ParquetFile& file, const std::string& path);

/// As in: Parquet, edges; source in "from", target in "to".
std::string describe_parquet(const Layout& layout, const ParquetFile& file);
InputShape parquet_shape(const Layout& layout);

/// A cell as a text would have it. Empty for one with a flaw that the module found.
std::string parquet_cell_text(const ParquetField& field, const ParquetCells& cells, std::size_t row);

}  // namespace freshet::io
