#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace freshet::io {

/// The line `n m [fmt [ncon]]` that starts a METIS file.
struct MetisHeader {
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  /// The numbers that come before a vertex's neighbours, and those for each neighbour.
  std::size_t skipped = 0;
  std::size_t stride = 1;

  static std::optional<MetisHeader> parse(std::string_view line);

  /// Whether a vertex's line can have this many numbers.
  bool fits(std::size_t count) const { return count >= skipped && (count - skipped) % stride == 0; }
};

}  // namespace freshet::io
