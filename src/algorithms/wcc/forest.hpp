#pragma once

#include <cstdint>
#include <span>

#include "algorithms/wcc/components.hpp"
#include "freshet/traverse/direction.hpp"

namespace freshet::wcc {

/// A spanning tree for each component, which proves it connected: an edge outside it can go unnoticed.
///
/// A vertex's key is never below its parent's, and a root's alone is 0. So a vertex with a smaller key than
/// `v` is no descendant of `v`, and `v` can hang from it without closing a cycle.
struct Forest {
  using Key = std::uint64_t;

  /// A root is its own parent. An orphan, which has lost the edge to its parent, has `kNoVertex`.
  PlacedArray<Vertex> parent;
  PlacedArray<Key> key;
  /// By handle.
  PlacedArray<Vertex> root;

  /// Depth, and below it a hash: half of a vertex's neighbours at its own depth can then adopt it.
  static Key key_at(std::uint64_t depth, Vertex v) { return depth << 32 | std::uint32_t{v * 0x9e3779b1U}; }
  static std::uint64_t depth_of(Key key) { return key >> 32; }

  void make_root(Vertex v, Handle handle) {
    parent[v] = v;
    key[v] = 0;
    root[handle] = v;
  }

  /// Grows the trees breadth first from each component's best connected vertex. That keeps them shallow,
  /// and leaves most vertices several neighbours with smaller keys.
  void build(const Graph& graph, const Components& components, Direction direction);

  /// Hangs the orphan `path[0]` from the path's first vertex with a smaller key, by turning the path into
  /// parent links. The keys on the way are lowered into the gap.
  void reattach(std::span<const Vertex> path);
};

}  // namespace freshet::wcc
