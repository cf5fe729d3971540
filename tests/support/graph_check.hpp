#pragma once

#include <vector>

#include "freshet/graph/graph.hpp"
#include "support/story.hpp"

namespace freshet::test {

/// Holds a graph to a story, batch by batch, and knows which vertex each node is.
class GraphCheck {
 public:
  GraphCheck(const Graph& graph, const Names& names);

  /// Checks the graph that has just gone from `before` to `after`, and the `delta` that it reported.
  void expect_step(const Step& before, const Step& after, const Delta& delta);

  /// The vertex of a node that exists, and otherwise `kNoVertex`.
  Vertex vertex(Node node) const { return vertices_[node]; }

 private:
  void expect_vertices(const Snapshot& expected, const Delta& delta);
  void expect_stored(const Adjacency& side, bool reversed, const std::vector<Link>& arcs) const;
  std::vector<Link> links(const EdgeList& list) const;
  Node node_of(Vertex v) const;

  const Graph& graph_;
  const Names& names_;
  std::vector<Vertex> vertices_;
  /// For each vertex number, the node that had it last.
  std::vector<Node> nodes_;
};

}  // namespace freshet::test
