#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "io/scan.hpp"

namespace freshet::io {

/// Rows that look alike. Each check lowers `rows` to those that pass it.
struct RowRun {
  const char* text;
  const std::uint32_t* starts;
  std::size_t cells = 1;
  /// More than the cells if rows end in CRLF or a separator.
  std::size_t marks = 1;
  std::size_t rows = 0;

  CellColumn column(std::size_t i) const { return {text, starts + i, marks}; }

  struct Row {
    const RowRun& run;
    std::size_t index;
    /// Empty past the last cell.
    std::string_view operator[](std::size_t i) const {
      return i < run.cells ? without_quotes(run.column(i)[index]) : std::string_view();
    }
  };
  Row row(std::size_t index) const { return {*this, index}; }

  /// What ends cell `i` of the first row.
  char mark(std::size_t i) const { return text[starts[i + 1] - 1]; }

  /// Ends the run at the first cell of column `i` for which `passes(row, cell)` fails.
  template <class Test>
  void keep_while(std::size_t i, const Test& passes) {
    const CellColumn values = column(i);
    const std::size_t count = rows;
    std::size_t row = 0;
#pragma GCC unroll 4
    for (; row < count; ++row) {
      if (!passes(row, values[row])) break;
    }
    rows = row;
  }
};

}  // namespace freshet::io
