#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "freshet/base/rows.hpp"
#include "freshet/graph/adjacency.hpp"
#include "freshet/graph/delta.hpp"
#include "freshet/graph/dictionary.hpp"

namespace freshet {

struct GraphOptions {
  /// Every edge leads both ways.
  bool undirected = false;
  /// Ids are of two kinds, and tables say which. Inputs have their targets in the second.
  bool bipartite = false;
  /// Algorithms see only the lightest of parallel copies.
  bool simple = false;
  /// Refuses deletions, which spares algorithms their preparations for them.
  bool insert_only = false;
  /// An insert-only graph that is not simple can do without its edges, and live in O(V) memory. Algorithms
  /// then see each edge once, in a `Delta`.
  bool keep_edges = true;
  /// No `Delta` is wholesale, however large.
  bool lists_all_changes = false;
};

/// A multigraph that changes batch by batch. It has one writer; between batches any thread may read it.
class Graph {
 public:
  explicit Graph(GraphOptions options = {});
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  /// Takes in the next rows of the current batch; call it as often as the batch needs. Throws, changing
  /// nothing, for a weight or a deletion that the graph does not allow. The graph keeps weights from the
  /// first row that gives one. Do not read the graph until `commit`.
  void stage(std::span<const RowSlice> rows);
  /// False once `stage` has thrown halfway, for lack of memory or of vertex numbers. The graph is then
  /// useless.
  bool intact() const { return intact_; }
  /// Ends the batch. The result is valid until the next one begins.
  const Delta& commit();
  /// Numbers the vertices in `order`, which has them all, and makes node `i` home to those from `ends[i - 1]`
  /// up to `ends[i]`. Call it after the first `commit`, before anything has kept a number: that commit's
  /// delta turns into a wholesale one. Ids are hashed from then on.
  void renumber(std::span<const Vertex> order, std::span<const Vertex> ends);

  /// From now on keeps weights and holds them to `use`. Throws if one that is stored does not suit.
  void require_weights(WeightUse use);
  WeightUse weight_use() const;

  const GraphOptions& options() const { return options_; }
  std::uint64_t vertex_count() const { return dictionary_.size(); }
  /// The edges that algorithms see; an undirected one counts once.
  std::uint64_t edge_count() const { return edge_count_; }

  /// Vertex numbers lie below this multiple of 64, which never falls. Not every number is in use.
  Vertex vertex_bound() const { return dictionary_.bound(); }
  const Bitmap& alive() const { return dictionary_.alive(); }
  const Dictionary& ids() const { return dictionary_; }

  /// In an undirected graph these are the same, and hold a loop once.
  const Adjacency& out() const { return out_; }
  const Adjacency& in() const { return options_.undirected ? out_ : in_; }

 private:
  class Writer;

  GraphOptions options_;
  Dictionary dictionary_;
  Adjacency out_;
  Adjacency in_;
  std::uint64_t edge_count_ = 0;
  bool intact_ = true;
  std::unique_ptr<Writer> writer_;
};

}  // namespace freshet
