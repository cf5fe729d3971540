#pragma once

#include <cstddef>
#include <span>

#include "freshet/base/types.hpp"

namespace freshet {

/// Some of a vertex's edges, side by side in memory and in no order.
struct Run {
  /// This many cells past the end of a run can be read, so that vector loops need no scalar tail.
  static constexpr std::size_t kPadding = 16;

  std::span<const Vertex> neighbours;
  /// Null where weights are not kept.
  const Weight* weights = nullptr;

  std::size_t size() const { return neighbours.size(); }
  Weight weight(std::size_t i) const { return weights == nullptr ? 1 : weights[i]; }

  /// The position of an edge to `neighbour` that weighs `wanted`, or for `kNoWeight` of the lightest one.
  /// `size()` if there is none.
  std::size_t find(Vertex neighbour, Weight wanted) const;
};

}  // namespace freshet
