#pragma once

#include <memory>

#include "freshet/engine/algorithm.hpp"
#include "freshet/graph/graph.hpp"
#include "freshet/traverse/direction.hpp"

namespace freshet::wcc {

/// The same components as `Wcc`, by passing the smallest label along a frontier, on the monotone engine.
std::unique_ptr<Grouping> make_propagation(Graph& graph, Direction direction);

}  // namespace freshet::wcc
