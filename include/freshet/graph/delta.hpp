#pragma once

#include <cstddef>
#include <cstdint>

#include "freshet/base/buffer.hpp"
#include "freshet/base/types.hpp"

namespace freshet {

/// Edges, with a weight each if the graph keeps weights. An undirected edge is listed once.
struct EdgeList {
  Buffer<Edge> edges;
  Buffer<Weight> weights;

  std::size_t size() const { return edges.size(); }
  Weight weight(std::size_t i) const { return weights.empty() ? 1 : weights[i]; }
  void clear() {
    edges.clear();
    weights.clear();
  }
};

/// What became of a batch's rows.
struct RowCounts {
  std::uint64_t rows = 0;
  /// Copies of edges, also those that came and went within the batch.
  std::uint64_t added = 0;
  std::uint64_t removed = 0;
  /// Deletions of what was not there.
  std::uint64_t ignored = 0;

  RowCounts& operator+=(const RowCounts& other) {
    rows += other.rows;
    added += other.added;
    removed += other.removed;
    ignored += other.ignored;
    return *this;
  }
};

/// The net difference between the graph before and after a batch, as algorithms see it.
struct Delta {
  EdgeList added;
  EdgeList removed;
  Buffer<Vertex> arrived;
  /// These keep their number and id until the next batch begins.
  Buffer<Vertex> departed;
  /// The batch was so large that `added` and `removed` were not kept: compute from nothing.
  bool wholesale = false;
  RowCounts counts;

  void clear() {
    added.clear();
    removed.clear();
    arrived.clear();
    departed.clear();
    wholesale = false;
    counts = {};
  }
};

}  // namespace freshet
