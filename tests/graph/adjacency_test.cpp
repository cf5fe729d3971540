#include "freshet/graph/adjacency.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>
#include <set>

namespace freshet {
namespace {

using Edges = std::multiset<std::pair<Vertex, Weight>>;

Edges stored(const Adjacency& side, Vertex v) {
  Edges edges;
  side.for_each_edge(v, [&](Vertex neighbour, Weight weight) { edges.emplace(neighbour, weight); });
  return edges;
}

std::optional<Weight> erase(Edges& edges, Vertex neighbour, Weight weight) {
  const auto found =
      std::isnan(weight) ? edges.lower_bound({neighbour, -INFINITY}) : edges.find({neighbour, weight});
  if (found == edges.end() || found->first != neighbour) return std::nullopt;
  const Weight erased = found->second;
  edges.erase(found);
  return erased;
}

/// Grows a few vertices through folds into hubs of many buckets and empties them again, twice.
void check_against_multiset(unsigned seed, Vertex neighbours) {
  SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << neighbours << " neighbours");
  std::mt19937 random(seed);
  const std::array<Vertex, 4> vertices{0, 1, kBlockSize - 1, kBlockSize};
  std::array<Edges, 4> expected;
  Adjacency side;
  side.grow(2 * kBlockSize);
  for (int step = 0; step < 160000; ++step) {
    if (step == 90000) side.keep_weights();
    const std::size_t which = random() % vertices.size();
    Edges& edges = expected[which];
    auto neighbour = static_cast<Vertex>(random() % neighbours);
    const Weight weight = side.weighted() ? static_cast<Weight>(random() % 5) : 1;
    if (random() % 8 < (step % 80000 < 30000 ? 7 : 1)) {
      side.insert(vertices[which], neighbour, weight);
      edges.emplace(neighbour, weight);
    } else {
      if (!edges.empty() && random() % 8 != 0) {
        const auto near = edges.lower_bound({neighbour, 0});
        neighbour = near == edges.end() ? edges.begin()->first : near->first;
      }
      const Weight wanted = random() % 4 == 0 ? weight : kNoWeight;
      ASSERT_EQ(side.erase(vertices[which], neighbour, wanted), erase(edges, neighbour, wanted))
          << "step " << step;
    }
    ASSERT_EQ(side.degree(vertices[which]), edges.size()) << "step " << step;
    if (step % 2000 != 0) continue;
    ASSERT_EQ(stored(side, vertices[which]), edges) << "step " << step;
    Weight total = 0;
    for (const auto& edge : edges) total += edge.second;
    ASSERT_EQ(side.total_weight(vertices[which]), total) << "step " << step;
  }
}

TEST(Adjacency, HoldsWhatAMultisetHolds) {
  for (const Vertex neighbours : {1, 3, 200, 2048}) check_against_multiset(neighbours, neighbours);
}

TEST(Adjacency, AHubKeepsItsEdgesInShortRuns) {
  Adjacency side;
  side.grow(1);
  for (Vertex v = 0; v < 100000; ++v) side.insert(0, v % 2 == 0 ? v : 7, 1);
  EXPECT_FALSE(side.any_run(0, [](auto run) { return run.size() > 1024; }));
  EXPECT_EQ(side.degree(0), 100000);
}

TEST(Adjacency, AThinnedHubGivesItsBucketsBack) {
  Adjacency side;
  side.grow(1);
  for (Vertex v = 0; v < 200000; ++v) side.insert(0, v, 1);
  for (Vertex v = 200000; v-- > 0;) {
    if (v % 100 != 0) side.erase(0, v, kNoWeight);
  }
  EXPECT_EQ(side.degree(0), 2000);
  EXPECT_LT(side.block_of(0).hubs[0].run_count(), 20);
}

TEST(Adjacency, RemovingAHeavyEdgeLeavesTheSumOfTheLightOnesExact) {
  Adjacency side;
  side.grow(1);
  side.keep_weights();
  for (Vertex v = 0; v < 5000; ++v) side.insert(0, v, 1);
  side.insert(0, 17, 1e30);
  EXPECT_EQ(side.erase(0, 17, 1e30), 1e30);
  EXPECT_EQ(side.total_weight(0), 5000);
}

}  // namespace
}  // namespace freshet
