#pragma once

// Each of these converts the cells of one column, and marks the flaws of those that it cannot.

#include "freshet/base/rows.hpp"
#include "io/parquet_module.hpp"
#include "io/times.hpp"

namespace freshet::io {

/// Takes the words and the text from `cells`, which keeps only its flaws.
void convert_parquet_ids(const ParquetField& field, ParquetCells& cells, IdColumn& ids);
/// A cell that is null or empty gives `kNoWeight`.
void convert_parquet_weights(const ParquetField& field, WeightUse use, ParquetCells& cells,
                             Buffer<Weight>& weights);
void convert_parquet_times(const ParquetField& field, const TimeFormat& format, ParquetCells& cells,
                           Buffer<Time>& times);
void convert_parquet_ops(ParquetCells& cells, Buffer<Op>& ops);

}  // namespace freshet::io
