#pragma once

// The reader's vector code, which picks its instruction set at run time.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "freshet/base/id.hpp"

namespace freshet::io {

/// Vector code may read this many bytes past its text, and write as many entries past its marks.
inline constexpr std::size_t kPadding = 64;
/// It may read this many bytes before the end of a cell.
inline constexpr std::size_t kLookBehind = 32;
/// The most rows that are converted together.
inline constexpr std::size_t kMaxRunRows = 256;

/// Writes the offset just past each mark in `text[0, size)` to `starts`, and returns their number. Marks are
/// control characters, line ends among them, and separators outside quotes. The text is whole lines; those
/// are left out from the first that has other quotes than around whole cells, or a control character in them.
std::size_t find_marks(const char* text, std::size_t size, char separator, std::uint32_t* starts);

/// For a cell between such marks.
inline std::string_view without_quotes(std::string_view cell) {
  return cell.starts_with('"') ? std::string_view(cell.data() + 1, cell.size() - 2) : cell;
}

/// One column of rows that have `stride` marks each.
struct CellColumn {
  const char* text;
  const std::uint32_t* starts;
  std::size_t stride;

  /// A cell is followed by its mark.
  std::string_view operator[](std::size_t row) const {
    const std::uint32_t* start = starts + row * stride;
    return {text + start[0], start[1] - start[0] - 1};
  }
};

/// Tries to write the first `count` of `cells`, at most `kMaxRunRows`, as in an `IdColumn`. It fails unless
/// all are integers, and there are enough of them.
bool convert_integers(CellColumn cells, std::size_t count, std::uint64_t* words, IdType* types);

}  // namespace freshet::io
