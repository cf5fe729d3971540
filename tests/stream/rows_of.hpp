#pragma once

#include <string>
#include <vector>

#include "freshet/freshet.hpp"

namespace freshet {

/// Each row of `table`, with spaces between its cells.
inline std::vector<std::string> rows_of(const Table& table) {
  std::vector<std::string> rows(table.rows());
  for (const Column& column : table.columns) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i].append(rows[i].empty() ? "" : " ").append(cell_text(column, i));
  }
  return rows;
}

/// While it lives, even small loops are split among `threads`.
struct SplitLoops {
  explicit SplitLoops(unsigned threads) {
    configure_runtime({.threads = threads, .split_small_loops = true});
  }
  SplitLoops(const SplitLoops&) = delete;
  SplitLoops& operator=(const SplitLoops&) = delete;
  ~SplitLoops() { configure_runtime({}); }
};

}  // namespace freshet
