#pragma once

// The reader's vector code, which picks its instruction set at run time.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace freshet::io {

/// Vector code may read this many bytes past its text, and write as many entries past its marks.
inline constexpr std::size_t kPadding = 64;
/// The fewest and the most rows that vector code converts together.
inline constexpr std::size_t kMinVectorRows = 8;
inline constexpr std::size_t kMaxRunRows = 256;

/// Writes the offset just past each mark in `text[0, size)` to `starts`, and returns their number. Marks are
/// the separator, double quotes and control characters, line ends among them.
std::size_t find_marks(const char* text, std::size_t size, char separator, std::uint32_t* starts);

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

/// Whether the first `count` of `cells` went into `values`, as they can if all are unsigned integers of up to
/// eight digits. `count` is from `kMinVectorRows` to `kMaxRunRows`.
bool convert_short_integers(CellColumn cells, std::size_t count, std::uint64_t* values);

}  // namespace freshet::io
