#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "freshet/base/error.hpp"
#include "freshet/engine/vertex_view.hpp"
#include "freshet/traverse/flow.hpp"

namespace freshet {

/// A program in which each vertex ends with the best value that any path brings it. docs/programs.md
/// describes the members.
template <class P>
concept MonotoneProgram = std::is_trivially_copyable_v<typename P::Value> &&
    requires(const P program, VertexRef v, typename P::Value value) {
  { program.initial(v) } -> std::convertible_to<typename P::Value>;
  { program.better(value, value) } -> std::same_as<bool>;
};

namespace monotone {

[[noreturn, gnu::cold]] inline void refuse_improvement() {
  throw Error(
      "a program's `extend` made a value better, so a cycle would never end; it may only keep or worsen it");
}

/// Each vertex's value, and the neighbour on which it depends.
///
/// Of equal values, that with fewer hops comes first. A child therefore always comes after its parent, even
/// across an edge that changes nothing, and no cycle can hold itself up.
template <MonotoneProgram P>
struct Tree {
  using Value = typename P::Value;

  struct Node {
    Value value;
    std::uint32_t hops;
    /// A vertex that holds its initial value is its own parent. One that has lost its value has `kNoVertex`.
    Vertex parent;
  };

  static constexpr bool kWeighted = requires(const P program, Value value) {
    program.extend(value, Weight{});
  };
  static constexpr bool kHasUnreached = requires { P::kUnreached; };
  /// Whether the program promises that `extend` never makes two different values the same.
  static constexpr bool kKeepsApart = requires { requires P::kKeepsApart; };
  static constexpr std::uint32_t kUnknownHops = std::numeric_limits<std::uint32_t>::max();

  const Graph& graph;
  P program;
  Flow flow{graph, along_of<P>()};
  PlacedArray<Node> nodes;
  std::int64_t reached = 0;
  std::uint64_t edges_processed = 0;

  Node root(Vertex v) const { return {program.initial(VertexRef(graph, v)), 0, v}; }

  bool is_reached([[maybe_unused]] const Value& value) const {
    if constexpr (kHasUnreached) {
      return program.better(value, P::kUnreached);
    } else {
      return true;
    }
  }

  /// What the reached vertex `from` offers along an edge.
  Node offer(Vertex from, Weight weight) const {
    return offer(from, nodes[from].value, nodes[from].hops, weight);
  }
  [[gnu::always_inline]] Node offer(Vertex from, const Value& held, std::uint32_t hops,
                                    [[maybe_unused]] Weight weight) const {
    Node node{held, hops + 1, from};
    if constexpr (kWeighted) {
      node.value = program.extend(held, weight);
    } else {
      node.value = program.extend(held);
    }
    if (program.better(node.value, held)) [[unlikely]]
      refuse_improvement();
    return node;
  }

  bool before(const Node& a, const Node& b) const {
    if constexpr (std::is_arithmetic_v<Value> && kHasUnreached) {  // cheaper than a branch
      const bool ahead = program.better(a.value, b.value);
      const bool behind = program.better(b.value, a.value);
      return ahead | ((a.hops < b.hops) & !behind);
    } else {
      return program.better(a.value, b.value) || (a.hops < b.hops && !program.better(b.value, a.value));
    }
  }

  /// Whether the edge from `from` brings `to` its value, in however many hops.
  bool ties(Vertex from, Vertex to, Weight weight) const {
    return is_reached(nodes[from].value) && is_reached(nodes[to].value) &&
           !program.better(nodes[to].value, offer(from, weight).value);
  }

  /// Whether the edge from `from` brings `to` its value in no more hops, or a better one.
  bool supports(Vertex from, Vertex to, Weight weight) const {
    return is_reached(nodes[from].value) && is_reached(nodes[to].value) &&
           !before(nodes[to], offer(from, weight));
  }
};

}  // namespace monotone
}  // namespace freshet
