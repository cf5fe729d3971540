// Sampling union-find, after Sutton, Ben-Nun and Barak's Afforest: two edges a vertex reveal the giant
// component, whose vertices can then skip the rest of theirs.

#include "algorithms/wcc/union_find.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "freshet/runtime/pipeline.hpp"

namespace freshet::wcc {
namespace {

constexpr std::size_t kSampledEdges = 2;
constexpr std::size_t kSampledVertices = 256;

/// The most frequent root among a sample of the vertices, and its share of the sample.
template <class Sets>
std::pair<Vertex, double> likely_giant(const Graph& graph, const Sets& sets) {
  Buffer<Vertex> roots;
  for (std::uint64_t i = 0; i < kSampledVertices; ++i) {
    const auto v = static_cast<Vertex>(i * 0x9e3779b1U % graph.vertex_bound());
    if (graph.alive()[v]) roots.push_back(sets.find(v));
  }
  std::sort(roots.begin(), roots.end());
  std::pair<Vertex, double> best{kNoVertex, 0};
  for (auto run = roots.begin(); run != roots.end();) {
    const auto end = std::upper_bound(run, roots.end(), *run);
    const double share = static_cast<double>(end - run) / static_cast<double>(roots.size());
    if (share > best.second) best = {*run, share};
    run = end;
  }
  return best;
}

}  // namespace

void link_components(const Graph& graph, PlacedArray<Vertex>& links) {
  const Vertex bound = graph.vertex_bound();
  if (bound == 0) return;
  links.grow_for_use(bound);
  const UnionFind sets([data = links.data()](Vertex v) -> Vertex& { return data[v]; });
  for_vertex_ranges(bound, [&](Vertex begin, Vertex end) {
    std::iota(&links[begin], &links[begin] + (end - begin), begin);
  });

  // A block's edges are listed first, without branches, so that their far ends can be prefetched.
  const Adjacency& out = graph.out();
  for_vertex_ranges(bound, [&](Vertex begin, Vertex end) {
    std::array<Edge, kSampledEdges*(kBlockSize + 1)> edges;
    for (Vertex first = begin; first < end; first += kBlockSize) {
      const Vertex* cells = out.block_of(first).cells.data();
      std::size_t count = 0;
      for (Vertex v = first; v < std::min(end, first + kBlockSize) && cells != nullptr; ++v) {
        const Adjacency::Header header = out.headers()[v];
        for (std::uint32_t i = 0; i < kSampledEdges; ++i) {
          const bool exists = i < header.size();
          const std::uint32_t cell = i < header.csr_size ? header.csr + i : header.log + i - header.csr_size;
          edges[count] = {v, cells[exists ? cell : 0]};
          count += exists ? 1 : 0;
        }
      }
      pipeline(
          0, count, [&](std::size_t i) { links.prefetch(edges[i].to); },
          [&](std::size_t i) { prefetch(&links[load_relaxed(links[edges[i].to])]); },
          [&](std::size_t i) { sets.unite(edges[i].from, edges[i].to); });
    }
  });

  // Skipping a vertex's edges is paid for by looking at the in-edges of all the others.
  const std::pair<Vertex, double> giant = likely_giant(graph, sets);
  const bool directed = !graph.options().undirected;
  const bool skip_giant =
      !directed || (giant.second > 0.5 && graph.edge_count() > kSampledEdges * graph.vertex_count());
  for_vertex_ranges(bound, [&](Vertex begin, Vertex end) {
    Buffer<Edge> edges;
    for (Vertex v = begin; v < end; ++v) {
      const Adjacency::Header header = out.headers()[v];
      const bool has_more = header.is_hub() || header.size() > kSampledEdges;
      const bool backwards = skip_giant && directed;
      if (!has_more && !backwards) continue;
      if (skip_giant && giant.first != kNoVertex && sets.find(v) == sets.find(giant.first)) continue;
      const auto list = [&](Vertex neighbour, Weight) { edges.push_back({v, neighbour}); };
      if (has_more) out.for_each_edge(v, list);
      if (backwards) graph.in().for_each_edge(v, list);
    }
    pipeline(
        0, edges.size(), [&](std::size_t i) { links.prefetch(edges[i].to); },
        [&](std::size_t i) { sets.unite(edges[i].from, edges[i].to); });
  });
}

}  // namespace freshet::wcc
