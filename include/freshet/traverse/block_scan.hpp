#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "freshet/graph/adjacency.hpp"
#include "freshet/runtime/pipeline.hpp"

namespace freshet {

/// Reads the neighbours' values for the vertices of one block, in ascending order. The prefetch runs along
/// the block's cells, so that it stays far ahead however short the runs are.
template <class Value>
class BlockScan {
 public:
  BlockScan() = default;
  BlockScan(const Adjacency& side, Vertex first, const Value* values)
      : side_(&side),
        values_(values),
        cells_(side.block_of(first).cells.data()),
        weights_(side.weighted() ? side.block_of(first).weights.data() : nullptr) {
    const Adjacency::Block& block = side.block_of(first);
    for (std::uint32_t cell = block.log_start; cell < block.log_end; ++cell) fetch(cells_[cell]);
  }

  /// Calls `visit(value, weight)` for each edge of `v`.
  template <class Visit>
  [[gnu::always_inline]] void operator()(Vertex v, const Visit& visit) {
    const Adjacency::Header header = side_->headers()[v];
    if (header.is_hub()) [[unlikely]] {
      side_->any_run(v, [&](Run run) {
        pipeline(
            0, run.size(), [&](std::size_t i) { fetch(run.neighbours[i]); },
            [&](std::size_t i) { visit(values_[run.neighbours[i]], run.weight(i)); });
        return false;
      });
      return;
    }
    const auto read = [&](std::size_t cell) {
      visit(values_[cells_[cell]], weights_ == nullptr ? 1 : weights_[cell]);
    };
    if (header.csr_size != 0) {
      const std::size_t end = header.csr + header.csr_size;
      for (ahead_ = std::max<std::size_t>(ahead_, header.csr); ahead_ < header.csr + kPrefetchDistance;
           ++ahead_)
        fetch(cells_[ahead_]);
      for (std::size_t cell = header.csr; cell < end; ++cell) {
        fetch(cells_[cell + kPrefetchDistance]);
        read(cell);
      }
      ahead_ = end + kPrefetchDistance;
    }
    for (std::size_t cell = header.log; cell < std::size_t{header.log} + header.log_size; ++cell) read(cell);
  }

 private:
  static_assert(kPrefetchDistance <= Adjacency::kLeastLog);

  void fetch(Vertex v) const { prefetch_whole(values_[v]); }

  const Adjacency* side_ = nullptr;
  const Value* values_ = nullptr;
  const Vertex* cells_ = nullptr;
  const Weight* weights_ = nullptr;
  std::size_t ahead_ = 0;
};

}  // namespace freshet
