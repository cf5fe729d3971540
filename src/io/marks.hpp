#pragma once

#include <cstddef>
#include <cstdint>

namespace freshet::io {

/// Vector code may read this many bytes past its text, and write as many entries past its result.
inline constexpr std::size_t kPadding = 64;

/// Writes one more than the offset of each mark in `text[0, size)` to `ends`, and returns their number. Marks
/// are the separator, double quotes and control characters, line ends among them.
std::size_t find_marks(const char* text, std::size_t size, char separator, std::uint32_t* ends);

}  // namespace freshet::io
