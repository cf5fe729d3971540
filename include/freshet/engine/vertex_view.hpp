#pragma once

#include <cstdint>

#include "freshet/graph/graph.hpp"

namespace freshet {

/// A vertex, as a program sees it where its edges must play no part.
class VertexRef {
 public:
  VertexRef(const Graph& graph, Vertex v) : graph_(&graph), vertex_(v) {}

  /// It stays valid for as long as the vertex is in the graph, so a value may hold it.
  Id id() const { return graph_->ids()[vertex_]; }
  /// Quicker than the id, but it depends on the order in which vertices arrived.
  Vertex number() const { return vertex_; }

 protected:
  const Graph& graph() const { return *graph_; }

 private:
  const Graph* graph_;
  Vertex vertex_;
};

/// A vertex with its own edges. An engine asks a program again whenever one of these may have changed.
class VertexView : public VertexRef {
 public:
  using VertexRef::VertexRef;

  std::uint64_t out_degree() const { return graph().out().degree(number()); }
  std::uint64_t in_degree() const { return graph().in().degree(number()); }
  /// These add up the weights at each call.
  Weight out_weight() const { return graph().out().total_weight(number()); }
  Weight in_weight() const { return graph().in().total_weight(number()); }
};

}  // namespace freshet
