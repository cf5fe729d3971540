#include "freshet/traverse/edge_map.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace freshet {
namespace {

/// Adds up the weights that reach each vertex.
struct SumWeights {
  using Message = Weight;
  using Tally = std::size_t;

  std::vector<Weight>& sums;

  static bool wants(Vertex /*v*/) { return true; }
  static std::optional<Weight> send(Edge /*edge*/, Weight weight) { return weight; }
  void prefetch(Vertex /*v*/) const {}
  bool receive(Vertex v, Weight weight, std::size_t& messages) const {
    sums[v] += weight;
    ++messages;
    return true;
  }
};

TEST(EdgeMap, PushAndPullDeliverEachMessageOnce) {
  configure_runtime({.threads = 7, .split_small_loops = true});
  std::mt19937 random(1);
  Rows rows;
  for (int i = 0; i < 30000; ++i)
    rows.add(i % 10 == 0 ? 0 : random() % 9000, random() % 9000, static_cast<Weight>(1 + random() % 9));
  const RowSlice all{&rows, 0, rows.size()};
  Graph graph;
  graph.stage({&all, 1});
  const Delta& delta = graph.commit();

  for (const std::uint64_t step : {1, 3, 500}) {
    for (const Along along : {Along::kOutEdges, Along::kAllEdges}) {
      std::map<std::uint64_t, Weight> expected;
      std::size_t messages = 0;
      const auto send = [&](Id from, Id to, Weight weight) {
        if (from.word() % step != 0) return;
        expected[to.word()] += weight;
        ++messages;
      };
      for (std::size_t i = 0; i < rows.size(); ++i) {
        send(rows.sources[i], rows.targets[i], rows.weight(i));
        if (along == Along::kAllEdges) send(rows.targets[i], rows.sources[i], rows.weight(i));
      }
      for (const Direction direction : {Direction::kAuto, Direction::kPush, Direction::kPull}) {
        Frontier frontier;
        Frontier next;
        frontier.grow(graph.vertex_bound());
        next.grow(graph.vertex_bound());
        frontier.add_if(delta.arrived, [&](Vertex v) { return graph.ids()[v].word() % step == 0; });
        std::vector<Weight> sums(graph.vertex_bound());
        EXPECT_EQ(EdgeMap<SumWeights>(graph, along, direction)(frontier, {sums}, next), messages);
        std::map<std::uint64_t, Weight> found;
        for (const Vertex v : next.vertices()) found[graph.ids()[v].word()] += sums[v];
        EXPECT_EQ(found, expected);
      }
    }
  }
  configure_runtime({});
}

}  // namespace
}  // namespace freshet
