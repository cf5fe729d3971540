#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "freshet/graph/graph.hpp"
#include "freshet/runtime/pipeline.hpp"

namespace freshet {

/// Which of its edges a vertex sends along. In an undirected graph they are all the same.
enum class Along : std::uint8_t { kOutEdges, kInEdges, kAllEdges };

/// The `kAlong` of a program, which by default sends along its out-edges.
template <class Program>
constexpr Along along_of() {
  if constexpr (requires { Program::kAlong; }) {
    return Program::kAlong;
  } else {
    return Along::kOutEdges;
  }
}

/// A graph's edges as arcs that lead from senders to receivers.
class Flow {
 public:
  using Sides = std::span<const Adjacency* const>;

  Flow(const Graph& graph, Along along)
      : graph_(&graph),
        along_(along),
        sides_(along == Along::kAllEdges && !graph.options().undirected ? 2 : 1),
        outward_{along == Along::kInEdges ? &graph.in() : &graph.out(), &graph.in()},
        inward_{along == Along::kInEdges ? &graph.out() : &graph.in(), &graph.out()} {}

  const Graph& graph() const { return *graph_; }
  /// Where a vertex finds those that it sends to, and those that it hears from.
  Sides outward() const { return {outward_.data(), sides_}; }
  Sides inward() const { return {inward_.data(), sides_}; }

  /// The number of arcs, counting an undirected loop twice.
  std::uint64_t arcs() const { return graph_->edge_count() * (graph_->options().undirected ? 2 : sides_); }
  std::uint64_t fan_out(Vertex v) const { return degree(outward(), v); }
  std::uint64_t fan_in(Vertex v) const { return degree(inward(), v); }

  /// Calls `visit(arc)` for the one or two arcs that `edge` stands for.
  template <class Visit>
  void for_each_arc(Edge edge, const Visit& visit) const {
    const bool undirected = graph_->options().undirected;
    if (undirected || along_ != Along::kInEdges) visit(edge);
    if (undirected ? edge.from != edge.to : along_ != Along::kOutEdges) visit(Edge{edge.to, edge.from});
  }

  /// Calls `visit(i, run)` for the runs of each `vertex(i)`, `i` in `[begin, end)`, on `sides`, with those
  /// of later vertices prefetched.
  template <class VertexAt, class Visit>
  static void for_each_run(Sides sides, std::size_t begin, std::size_t end, const VertexAt& vertex,
                           const Visit& visit) {
    for (const Adjacency* side : sides) {
      pipeline(
          begin, end, [&](std::size_t i) { side->prefetch_header(vertex(i)); },
          [&](std::size_t i) { side->prefetch_edges(vertex(i)); },
          [&](std::size_t i) {
            side->any_run(vertex(i), [&](Run run) {
              if (run.size() != 0) visit(i, run);
              return false;
            });
          });
    }
  }
  /// The same with `visit(i, neighbour, weight)` for each edge.
  template <class VertexAt, class Visit>
  static void for_each_edge(Sides sides, std::size_t begin, std::size_t end, const VertexAt& vertex,
                            const Visit& visit) {
    for_each_run(sides, begin, end, vertex, [&](std::size_t i, Run run) {
      for (std::size_t edge = 0; edge < run.size(); ++edge) visit(i, run.neighbours[edge], run.weight(edge));
    });
  }

 private:
  static std::uint64_t degree(Sides sides, Vertex v) {
    return sides[0]->degree(v) + (sides.size() == 2 ? sides[1]->degree(v) : 0);
  }

  const Graph* graph_;
  Along along_;
  std::size_t sides_;
  std::array<const Adjacency*, 2> outward_;
  std::array<const Adjacency*, 2> inward_;
};

}  // namespace freshet
