#pragma once

#include <cstdint>

#include "freshet/base/buffer.hpp"
#include "freshet/base/types.hpp"
#include "freshet/io/generator.hpp"

namespace freshet::generator {

/// How many distinct edges `shape` can have on so many vertices.
std::uint64_t edge_capacity(Shape shape, std::uint64_t vertices);

/// The edges of the graph that `options` describe, and then `spare` others of its kind, each part in random
/// order. The graph does not depend on `spare`. Together they must be within the capacity.
Buffer<Edge> distinct_edges(const GeneratorOptions& options, std::uint64_t spare);

}  // namespace freshet::generator
