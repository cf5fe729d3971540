#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>

#include "algorithms/pagerank/system.hpp"

namespace freshet::pagerank {

/// Pushes residuals to and fro inside one block at a time, where an edge costs no cache miss and no message.
/// What is owed to other blocks adds up in `flow`, to be sent once.
class BlockPush {
 public:
  struct Result {
    Totals change;
    std::uint64_t inner_edges = 0;
    /// The messages that the flow will take.
    std::uint64_t outer_edges = 0;
    /// The vertices that have a flow, and all whose residual changed.
    Buffer<Vertex> senders;
    Buffer<Vertex> touched;
  };

  BlockPush(System& system, PlacedArray<double>& flow, double threshold, Result& result)
      : system_(system), flow_(flow), threshold_(threshold), result_(result) {}

  /// Starts from `seeds`, which lie in one block. It may leave touched vertices above the threshold.
  void run(std::span<const Vertex> seeds);

 private:
  void push(Vertex v);
  void enqueue(Vertex v);

  System& system_;
  PlacedArray<double>& flow_;
  double threshold_;
  Result& result_;

  /// A ring: a vertex waits in it at most once.
  std::array<Vertex, kBlockSize> queue_;
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
  std::bitset<kBlockSize> queued_;
  std::bitset<kBlockSize> sent_;
  std::bitset<kBlockSize> touched_;
};

}  // namespace freshet::pagerank
