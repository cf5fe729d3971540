#pragma once

// Vertices that a format declares apart from its edges.

#include <cstdint>
#include <memory>
#include <string>

#include "freshet/io/source.hpp"

namespace freshet::io {

/// Throws if that many vertices, on the left and on the right, could not be numbered or would not fit in
/// memory. A line of a few bytes may ask for them.
void check_declared_vertices(std::uint64_t left, std::uint64_t right, const std::string& file,
                             std::uint64_t line);

/// Declares the `left` ids from `first` on, and then `right` such ids of the second kind.
std::unique_ptr<Source> numbered_vertices(std::uint64_t first, std::uint64_t left, std::uint64_t right = 0);

/// Gives `edges` the vertices of `Source::take_vertices`.
std::unique_ptr<Source> with_vertices(std::unique_ptr<Source> edges, std::unique_ptr<Source> vertices);

}  // namespace freshet::io
