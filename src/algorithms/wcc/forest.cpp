#include "algorithms/wcc/forest.hpp"

#include <utility>

#include "algorithms/wcc/search.hpp"
#include "freshet/traverse/edge_map.hpp"

namespace freshet::wcc {
namespace {

struct Descend {
  using Message = Vertex;
  using Tally = int;
  static constexpr bool kTakesOne = true;

  Forest& forest;
  std::uint64_t depth;

  bool wants(Vertex v) const { return forest.parent[v] == kNoVertex; }
  static std::optional<Vertex> send(Edge edge, Weight /*weight*/) { return edge.from; }
  void prefetch(Vertex v) const { forest.key.prefetch(v); }
  bool receive(Vertex v, Vertex from, Tally& /*tally*/) const {
    if (!wants(v)) return false;
    forest.parent[v] = from;
    forest.key[v] = Forest::key_at(depth, v);
    return true;
  }
};

}  // namespace

void Forest::build(const Graph& graph, const Components& components, Direction direction) {
  const Vertex bound = graph.vertex_bound();
  parent.grow_for_use(bound);
  key.grow_for_use(bound);
  root.grow(components.handle_bound());
  parallel_for(components.handle_bound(), kLightGrain,
               [&](std::size_t handle) { root[handle] = components[static_cast<Handle>(handle)].label; });
  for_vertex_ranges(bound, [&](Vertex begin, Vertex end) {
    graph.alive().for_each(begin, end, [&](Vertex v) {
      parent[v] = kNoVertex;
      improve_relaxed(root[components.handle(v)], v, [&](Vertex a, Vertex b) {
        return neighbour_count(graph, a) > neighbour_count(graph, b);
      });
    });
  });
  parallel_for(components.handle_bound(), kLightGrain,
               [&](std::size_t handle) { make_root(root[handle], static_cast<Handle>(handle)); });

  Frontier frontier;
  Frontier next;
  frontier.grow(bound);
  next.grow(bound);
  frontier.add({root.data(), components.handle_bound()});
  EdgeMap<Descend> descend(graph, Along::kAllEdges, direction);
  for (std::uint64_t depth = 1; !frontier.empty(); ++depth) {
    descend(frontier, {*this, depth}, next);
    frontier.clear();
    std::swap(frontier, next);
  }
}

void Forest::reattach(std::span<const Vertex> path) {
  const Key top = key[path[0]];
  std::size_t length = 1;
  while (key[path[length]] >= top) ++length;
  const Key step = (top - key[path[length]]) / length;
  for (std::size_t i = 0; i < length; ++i) {
    parent[path[i]] = path[i + 1];
    key[path[i]] = top - i * step;
  }
}

}  // namespace freshet::wcc
