#pragma once

// What the rows of a stream mean, and what the algorithms should answer, worked out on a plain edge list.
// It shares no logic with the library.

#include <cstdint>
#include <set>
#include <vector>

#include "freshet/base/rows.hpp"
#include "freshet/graph/graph.hpp"

namespace freshet::test {

/// A test's own number for a vertex, from 0. `Names` gives it an id.
using Node = std::uint32_t;

struct Link {
  Node from;
  Node to;
  Weight weight = 1;

  friend auto operator<=>(const Link&, const Link&) = default;
};

struct Change {
  Op op;
  Node from;
  Node to;
  Weight weight = kNoWeight;
};

using Batch = std::vector<Change>;

inline Change add(Node from, Node to, Weight weight = kNoWeight) { return {Op::kAddEdge, from, to, weight}; }
inline Change cut(Node from, Node to, Weight weight = kNoWeight) {
  return {Op::kRemoveEdge, from, to, weight};
}
inline Change declare(Node node) { return {Op::kAddVertex, node, node}; }
inline Change drop(Node node) { return {Op::kRemoveVertex, node, node}; }

/// A graph as algorithms should see it.
struct Snapshot {
  bool undirected = false;
  std::vector<bool> exists;
  /// Ascending. An undirected edge is listed once, from its smaller node.
  std::vector<Link> edges;

  /// Every way to follow an edge, ascending: an undirected edge twice, unless it is a loop.
  std::vector<Link> arcs() const;
};

class Oracle {
 public:
  Oracle(Node nodes, GraphOptions options) : options_(options), declared_(nodes) {}

  RowCounts apply(const Batch& batch);
  Snapshot snapshot() const;
  /// Every copy that is alive, also those that `simple` hides.
  const std::multiset<Link>& copies() const { return copies_; }

 private:
  Link oriented(const Change& change, Weight weight) const;
  void remove_edge(const Change& change, RowCounts& counts);
  void remove_vertex(Node node, RowCounts& counts);

  GraphOptions options_;
  std::multiset<Link> copies_;
  std::vector<bool> declared_;
};

struct Components {
  /// For each node that exists.
  std::vector<Node> label;
  std::vector<std::uint64_t> size;
  std::uint64_t count = 0;
  std::uint64_t largest = 0;
};

/// Labels each component with the node that comes first in `order`.
Components find_components(const Snapshot& graph, const std::vector<Node>& order);

/// The errors of `exact_pagerank` add up to less than this.
inline constexpr double kOracleError = 1e-13;

/// PageRank by power iteration. `teleport` has a weight for each node, of which only those that exist count.
std::vector<double> exact_pagerank(const Snapshot& graph, double damping, bool weighted,
                                   std::vector<double> teleport);

}  // namespace freshet::test
