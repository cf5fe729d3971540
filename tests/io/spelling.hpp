#pragma once

// Rows as text, for comparing.

#include <fmt/format.h>

#include <string>
#include <vector>

#include "freshet/io/source.hpp"

namespace freshet::test {

using Lines = std::vector<std::string>;

/// As in `+ 1 <a> 2.5`: text is in angle brackets, and a vertex's row has one id.
inline std::string spelt(Op op, Id source, Id target, Weight weight) {
  const auto id = [](Id value) {
    return value.is_text() ? "<" + value.to_string() + ">" : value.to_string();
  };
  std::string line = (op == Op::kAddEdge || op == Op::kAddVertex ? "+ " : "- ") + id(source);
  if (op == Op::kAddEdge || op == Op::kRemoveEdge || source != target) line += " " + id(target);
  return std::isnan(weight) ? line : fmt::format("{} {}", line, weight);
}

inline void append_rows(std::span<const RowSlice> slices, Lines& lines) {
  for (const RowSlice& slice : slices) {
    const Rows& rows = *slice.rows;
    for (std::size_t i = slice.begin; i < slice.end; ++i) {
      lines.push_back(spelt(rows.op(i), rows.sources[i], rows.targets[i], rows.weight(i)));
      if (!rows.times.empty()) lines.back() += " @" + to_string(rows.times[i]);
    }
  }
}

inline Lines all_rows(Source& source, std::size_t limit = 1000) {
  Lines lines;
  for (auto slices = source.next(limit); !slices.empty(); slices = source.next(limit))
    append_rows(slices, lines);
  return lines;
}

}  // namespace freshet::test
