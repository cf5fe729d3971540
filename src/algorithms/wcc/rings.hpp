#pragma once

#include <span>

#include "algorithms/wcc/components.hpp"
#include "freshet/engine/algorithm.hpp"

namespace freshet::wcc {

/// Links each component's vertices in a ring, so that union-find can tell whose label a merge changes. It
/// needs no edges, and exists only while changes are watched.
class Rings {
 public:
  Rings(const Graph& graph, Components& components) : graph_(graph), components_(components) {}

  /// The components have changed behind its back.
  void invalidate() { valid_ = false; }
  /// Call it before `Components::unite`.
  void prepare(std::span<const Vertex> arrived);
  /// Does what `Components::settle` does, and adds the vertices whose label that changes to `touched`.
  void settle(std::span<const Handle> merged, Touched& touched);

 private:
  const Graph& graph_;
  Components& components_;
  PlacedArray<Vertex> next_;
  bool valid_ = false;
};

}  // namespace freshet::wcc
