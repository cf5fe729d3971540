#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "freshet/base/rows.hpp"
#include "io/layout.hpp"
#include "io/parquet_module.hpp"

namespace freshet::io {

/// Turns a range of a Parquet file's rows into `Rows`: first each column apart, and then the rows in which
/// some cell has a flaw.
class ParquetRows {
 public:
  enum Part : std::uint8_t { kSource, kTarget, kTime, kWeight, kOp, kParts };

  /// Both must outlast it.
  ParquetRows(const ParquetFile& file, const Layout& layout);

  /// Those that are read.
  const std::vector<Part>& parts() const { return parts_; }
  /// As `ParquetCursor::read`. Different parts may be read at once.
  void read(Part part, std::size_t group, std::uint64_t first, std::size_t count);
  /// The rows that all parts have.
  std::size_t size() const;
  std::size_t longest_text() const;

  /// Makes `rows` valid. Each malformed one is left out, and `refuse(row, cause)` says whether to go on.
  void settle(FunctionRef<bool(std::size_t, const std::string&)> refuse);
  const Rows& rows() const { return rows_; }

 private:
  struct alignas(64) Decoded {
    std::size_t column = kNoColumn;
    std::unique_ptr<ParquetCursor> cursor;
    ParquetCells cells;
    std::size_t size = 0;
    std::size_t text_bytes = 0;
  };

  const ParquetField& field(Part part) const { return file_.fields[decoded_[part].column]; }
  ParquetFlaw flaw(Part part, std::size_t row) const { return decoded_[part].cells.flaw(row); }
  /// The first part whose flaw makes `row` malformed, or `kParts`.
  Part judge(std::size_t row);
  void turn_into_vertex(std::size_t row);
  std::string explain(Part part, std::size_t row) const;
  void move_row(std::size_t from, std::size_t to);
  void keep_first(std::size_t count);
  template <class Visit>
  void each_column(const Visit& visit) {
    for (IdColumn* ids : {&rows_.sources, &rows_.targets}) {
      visit(ids->words);
      visit(ids->types);
    }
    visit(rows_.ops);
    visit(rows_.weights);
    visit(rows_.times);
  }

  const ParquetFile& file_;
  const Layout& layout_;
  std::vector<Part> parts_;
  std::array<Decoded, kParts> decoded_;
  Rows rows_;
};

}  // namespace freshet::io
