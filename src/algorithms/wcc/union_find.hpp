#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "freshet/graph/graph.hpp"
#include "freshet/runtime/atomics.hpp"
#include "freshet/runtime/placed_array.hpp"

namespace freshet::wcc {

/// Lock-free union-find, where `link(i)` refers to the link of element `i`. A link leads to an element that
/// `Before` puts first, an order which must not change meanwhile, so that no race can close a cycle.
template <class Link, class Before = std::less<>>
class UnionFind {
 public:
  explicit UnionFind(Link link, Before before = {}) : link_(link), before_(before) {}

  /// Halves the path on its way.
  std::uint32_t find(std::uint32_t i) const {
    for (std::uint32_t up = load_relaxed(link_(i));;) {
      const std::uint32_t further = load_relaxed(link_(up));
      if (further == up) return up;
      store_relaxed(link_(i), further);
      i = further;
      up = load_relaxed(link_(i));
    }
  }

  /// Returns the root that this call linked away, if `a` and `b` were apart.
  std::optional<std::uint32_t> unite(std::uint32_t a, std::uint32_t b) const {
    for (a = find(a), b = find(b); a != b; a = find(a), b = find(b)) {
      if (before_(a, b)) std::swap(a, b);
      if (replace_relaxed(link_(a), a, b)) return a;
    }
    return std::nullopt;
  }

  /// Links `i` straight to its root. No thread may be in `find` or `unite` meanwhile.
  std::uint32_t flatten(std::uint32_t i) const {
    std::uint32_t root = load_relaxed(link_(i));
    while (load_relaxed(link_(root)) != root) root = load_relaxed(link_(root));
    // Repeats no long path: a chain of a million would otherwise be walked from each of its links.
    for (std::uint32_t up = load_relaxed(link_(i)); up != root; up = load_relaxed(link_(i))) {
      store_relaxed(link_(i), root);
      i = up;
    }
    return root;
  }

 private:
  Link link_;
  Before before_;
};

/// Links the vertices of each component into one tree.
void link_components(const Graph& graph, PlacedArray<Vertex>& links);

}  // namespace freshet::wcc
