#pragma once

// Matrix Market and DIMACS: edge lists under a line that gives their size.

#include <optional>
#include <string>
#include <string_view>

#include "io/layout.hpp"

namespace freshet::io {

/// Completes `layout`, whose format is one of the two, from the lines of `head` after its preamble. False if
/// it takes more lines.
bool read_size_line(std::string_view head, bool complete, const std::string& file, Layout& layout);

}  // namespace freshet::io
