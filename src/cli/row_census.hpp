#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "freshet/graph/dictionary.hpp"

namespace freshet::cli {

/// Counts what rows hold, without making a graph of them. It keeps eight bytes for each edge.
class RowCensus {
 public:
  struct Counts {
    std::uint64_t rows = 0;
    std::uint64_t deletions = 0;
    /// Of the different ids, and those among them of the second kind.
    std::uint64_t integer_ids = 0;
    std::uint64_t text_ids = 0;
    std::uint64_t right_ids = 0;
    /// Of the rows that add an edge. A repeat has the ends of an earlier one.
    std::uint64_t loops = 0;
    std::uint64_t repeats = 0;
    /// The rows whose time is before that of an earlier row.
    std::uint64_t out_of_order = 0;
    Time earliest = Time::max();
    Time latest = Time::min();
  };

  explicit RowCensus(bool undirected) : undirected_(undirected) {}

  /// Counts only the ids of `rows`.
  void declare(std::span<const RowSlice> rows);
  void add(std::span<const RowSlice> rows);
  Counts finish();

 private:
  bool undirected_;
  Counts counts_;
  Dictionary ids_;
  Buffer<Edge> edges_;
  Buffer<Vertex> arrived_;
  /// The ends of each added edge, in shards by their hash.
  std::vector<Buffer<std::uint64_t>> pairs_;
};

}  // namespace freshet::cli
