#include "support/graph_check.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <string>

namespace freshet::test {
namespace {

constexpr Node kNoNode = std::numeric_limits<Node>::max();

/// What `all` has beyond `part`. Both are ascending.
std::vector<Link> without(const std::vector<Link>& all, const std::vector<Link>& part) {
  std::vector<Link> rest;
  std::ranges::set_difference(all, part, std::back_inserter(rest));
  return rest;
}

std::string summary(const std::vector<Link>& links) {
  if (links.empty()) return "none";
  const Link& first = links.front();
  return fmt::format("{}, first from node {} to {} of weight {}", links.size(), first.from, first.to,
                     first.weight);
}

testing::AssertionResult same_links(std::vector<Link> found, const std::vector<Link>& expected) {
  std::sort(found.begin(), found.end());
  if (found == expected) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "missing: " << summary(without(expected, found))
                                     << "; extra: " << summary(without(found, expected));
}

template <class Vertices>
std::vector<Vertex> ascending(const Vertices& vertices) {
  std::vector<Vertex> result(vertices.begin(), vertices.end());
  std::sort(result.begin(), result.end());
  return result;
}

}  // namespace

GraphCheck::GraphCheck(const Graph& graph, const Names& names)
    : graph_(graph), names_(names), vertices_(names.size(), kNoVertex) {}

void GraphCheck::expect_step(const Step& before, const Step& after, const Delta& delta) {
  EXPECT_EQ(delta.counts.rows, after.counts.rows);
  EXPECT_EQ(delta.counts.added, after.counts.added);
  EXPECT_EQ(delta.counts.removed, after.counts.removed);
  EXPECT_EQ(delta.counts.ignored, after.counts.ignored);
  EXPECT_EQ(graph_.edge_count(), after.graph.edges.size());
  ASSERT_NO_FATAL_FAILURE(expect_vertices(after.graph, delta));

  if (!delta.wholesale) {
    EXPECT_TRUE(same_links(links(delta.added), without(after.graph.edges, before.graph.edges)));
    EXPECT_TRUE(same_links(links(delta.removed), without(before.graph.edges, after.graph.edges)));
  }
  if (!graph_.options().keep_edges) return;
  const std::vector<Link> arcs = after.graph.arcs();
  expect_stored(graph_.out(), false, arcs);
  expect_stored(graph_.in(), true, arcs);
}

void GraphCheck::expect_vertices(const Snapshot& expected, const Delta& delta) {
  const Dictionary& ids = graph_.ids();
  nodes_.resize(graph_.vertex_bound(), kNoNode);
  std::vector<Vertex> arrived;
  std::vector<Vertex> departed;
  Buffer<Vertex> in_order;
  for (const Node node : names_.ascending()) {
    const Id id(names_[node]);
    const Vertex v = ids.find(id);
    const Vertex old = std::exchange(vertices_[node], v);
    ASSERT_EQ(v != kNoVertex, expected.exists[node]) << "id " << names_[node];
    if (v == kNoVertex) {
      if (old == kNoVertex) continue;
      ASSERT_TRUE(ids[old] == id) << "departed id " << names_[node];
      departed.push_back(old);
      continue;
    }
    ASSERT_TRUE(v < graph_.vertex_bound() && ids[v] == id) << "id " << names_[node];
    ASSERT_TRUE(old == kNoVertex || old == v) << "id " << names_[node] << " changed its number";
    if (old == kNoVertex) arrived.push_back(v);
    nodes_[v] = node;
    in_order.push_back(v);
  }
  std::vector<Vertex> alive;
  graph_.alive().for_each(0, graph_.vertex_bound(), [&](Vertex v) { alive.push_back(v); });
  ASSERT_EQ(alive, ascending(in_order));
  EXPECT_EQ(graph_.vertex_count(), in_order.size());
  EXPECT_EQ(ids.sorted(), in_order);
  EXPECT_EQ(ascending(delta.arrived), ascending(arrived));
  EXPECT_EQ(ascending(delta.departed), ascending(departed));
}

void GraphCheck::expect_stored(const Adjacency& side, bool reversed, const std::vector<Link>& arcs) const {
  std::vector<Link> stored;
  for (Vertex v = 0; v < graph_.vertex_bound(); ++v) {
    const std::size_t before = stored.size();
    side.for_each_edge(v, [&](Vertex neighbour, Weight weight) {
      stored.push_back({node_of(reversed ? neighbour : v), node_of(reversed ? v : neighbour), weight});
    });
    ASSERT_EQ(side.degree(v), stored.size() - before) << "node " << node_of(v);
  }
  EXPECT_TRUE(same_links(std::move(stored), arcs)) << (reversed ? "incoming edges" : "outgoing edges");
}

std::vector<Link> GraphCheck::links(const EdgeList& list) const {
  std::vector<Link> result;
  for (std::size_t i = 0; i < list.size(); ++i) {
    Link link{node_of(list.edges[i].from), node_of(list.edges[i].to), list.weight(i)};
    if (graph_.options().undirected && link.to < link.from) std::swap(link.from, link.to);
    result.push_back(link);
  }
  return result;
}

Node GraphCheck::node_of(Vertex v) const { return v < nodes_.size() ? nodes_[v] : kNoNode; }

}  // namespace freshet::test
