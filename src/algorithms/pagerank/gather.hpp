#pragma once

#include <cstddef>
#include <cstdint>

#include "algorithms/pagerank/sweep_kernel.hpp"
#include "freshet/runtime/atomics.hpp"

namespace freshet::pagerank {

/// Copies what a stretch of edges brings into a buffer, where vector code can add it up. The loop waits on
/// memory, and scalar loads with a prefetch keep as many misses in flight as gather instructions do.
template <class Share>
class Gatherer {
 public:
  Gatherer(const Share* shares, bool weighted) : shares_(shares), weighted_(weighted) {}

  /// One for each edge, and then `kSlack` that can be read.
  const Widened<Share>* values() const { return values_.data(); }

  /// `readable` cells from the start of `run` hold valid vertices.
  void gather(Run run, std::size_t readable) {
    if (values_.size() < run.size() + kSlack) values_.resize(2 * run.size() + kSlack, 0);
    const Share* shares = shares_;
    const Vertex* cells = run.neighbours.data();
    Widened<Share>* __restrict out = values_.data();
    std::size_t i = 0;
    for (; i < run.size() && i + kGroup + kCellsAhead <= readable; i += kGroup) {
      // The cells are read once, and should not push the shares out of the cache.
      __builtin_prefetch(cells + i + 4 * kCellsAhead, 0, 0);
#pragma GCC unroll 16
      for (std::size_t j = i; j < i + kGroup; ++j) {
        __builtin_prefetch(shares + cells[j + kCellsAhead], 0, 2);
        out[j] = widen(load_relaxed(shares[cells[j]]));
      }
    }
    for (; i < run.size(); ++i) out[i] = widen(load_relaxed(shares[cells[i]]));
    if constexpr (std::is_same_v<Share, double>) {
      if (!weighted_) return;
      for (i = 0; i < run.size(); ++i) out[i] *= run.weights[i];
    }
  }

  void gather(const Adjacency::Block& block, std::uint32_t begin, std::uint32_t end) {
    gather({{block.cells.data() + begin, end - begin}, weighted_ ? block.weights.data() + begin : nullptr},
           block.cells.size() - begin);
  }

 private:
  static constexpr std::size_t kSlack = 64;
  /// A cache line of cells.
  static constexpr std::size_t kGroup = 16;
  static constexpr std::size_t kCellsAhead = 96;

  const Share* shares_;
  bool weighted_;
  Buffer<Widened<Share>> values_;
};

}  // namespace freshet::pagerank
