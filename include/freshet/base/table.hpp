#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "freshet/base/buffer.hpp"
#include "freshet/base/id.hpp"

namespace freshet {

using IntegerColumn = Buffer<std::int64_t>;
using RealColumn = Buffer<double>;

/// Stands for infinity in an `IntegerColumn`.
inline constexpr std::int64_t kInfiniteInteger = std::numeric_limits<std::int64_t>::max();
/// Stands where an `IdColumn` has no value.
inline constexpr Id kNoId = Id::known_text("");

struct Column {
  std::string name;
  /// Text of any kind is an `IdColumn`.
  std::variant<IdColumn, IntegerColumn, RealColumn> values;

  std::size_t size() const {
    return std::visit([](const auto& column) { return column.size(); }, values);
  }
};

/// Named columns of equal length, which own their values.
struct Table {
  std::vector<Column> columns;

  std::size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }
};

}  // namespace freshet
