#pragma once

#include <cstddef>
#include <span>

#include "freshet/base/function_ref.hpp"
#include "freshet/graph/graph.hpp"

namespace freshet {

struct Ranked {
  double key;
  Vertex vertex;
};

/// Appends a `Ranked` for those of the vertices that are to be ranked. Threads call it at once.
using RankKeys = FunctionRef<void(std::span<const Vertex>, Buffer<Ranked>&)>;

/// The `count` vertices with the highest keys, in descending order, with ties in ascending order of id. The
/// memory it takes follows `count`, not the graph.
Buffer<Vertex> highest(const Graph& graph, std::size_t count, RankKeys keys);

}  // namespace freshet
