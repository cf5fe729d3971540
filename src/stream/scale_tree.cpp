#include "stream/scale_tree.hpp"

#include <algorithm>
#include <functional>

#include "freshet/runtime/atomics.hpp"
#include "freshet/runtime/parallel.hpp"

namespace freshet {

void ScaleTree::grow(Vertex bound) {
  std::size_t nodes = bound;
  for (std::vector<Interval>& level : levels_) {
    nodes = divide_up(nodes, kFanOut);
    level.resize(nodes);
  }
}

void ScaleTree::clear() {
  for (std::vector<Interval>& level : levels_) std::ranges::fill(level, Interval());
}

void ScaleTree::narrow(Vertex v, Interval quiet) {
  std::size_t node = v;
  for (std::vector<Interval>& level : levels_) {
    node /= kFanOut;
    Interval& held = level[node];
    // Whoever made this node so narrow does the same for those above it.
    if (load_relaxed(held.low) >= quiet.low && load_relaxed(held.high) <= quiet.high) return;
    improve_relaxed(held.low, quiet.low, std::greater<>());
    improve_relaxed(held.high, quiet.high, std::less<>());
  }
}

void ScaleTree::expire(double scale, Buffer<Vertex>& leaves) {
  for (std::size_t node = 0; node < levels_.back().size(); ++node) expire(kLevels - 1, node, scale, leaves);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
void ScaleTree::expire(std::size_t level, std::size_t node, double scale, Buffer<Vertex>& leaves) {
  Interval& held = levels_[level][node];
  if (held.contains(scale)) return;
  held = {};
  if (level == 0) return leaves.push_back(static_cast<Vertex>(node * kFanOut));
  const std::vector<Interval>& below = levels_[level - 1];
  for (std::size_t child = node * kFanOut; child < std::min(below.size(), (node + 1) * kFanOut); ++child) {
    expire(level - 1, child, scale, leaves);
    held = {std::max(held.low, below[child].low), std::min(held.high, below[child].high)};
  }
}

}  // namespace freshet
