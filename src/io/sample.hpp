#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/base/error.hpp"
#include "io/layout.hpp"
#include "io/text.hpp"

namespace freshet::io {

/// One of an input's first rows.
struct SampleRow {
  std::vector<std::string> cells;
  char separator = kBlanks;
  /// The line on which it starts, from 1, and the offset of that line.
  std::uint64_t line = 0;
  std::size_t offset = 0;
  std::size_t lines = 0;
  std::size_t bytes = 0;

  /// Empty past the last cell.
  std::string_view operator[](std::size_t i) const {
    return i < cells.size() ? cells[i] : std::string_view();
  }
};

using Sample = std::span<const SampleRow>;

/// Enough for a first row's ids to come again in most graphs, and still microseconds to look at.
inline constexpr std::size_t kSampleRows = 200;

/// A question for the user that a longer sample might answer.
class Doubt : public Error {
 public:
  using Error::Error;
};

/// Up to `limit` rows of `head` from `offset`, where `line` starts, without comments and blank rows. Unless
/// a `separator` is given, each row is split as it alone suggests.
std::vector<SampleRow> sample_rows(std::string_view head, std::size_t offset, std::uint64_t line,
                                   std::optional<char> separator, const Layout& layout, std::size_t limit);

/// Whether `row` starts like an update: with `+` or `-`, or with `a` or `d` and two integers.
template <class Row>
bool starts_with_op(const Row& row) {
  return is_among(row[0], {"+", "-"}) ||
         (is_among(row[0], {"a", "d"}) && is_integer(row[1]) && is_integer(row[2]));
}

}  // namespace freshet::io
