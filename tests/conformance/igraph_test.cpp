// PageRank, shortest paths, and the oracle of the other tests, against an implementation that is not ours.

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <igraph.h>

#include <array>
#include <cmath>
#include <vector>

#include "freshet/algorithms/catalog.hpp"
#include "freshet/stream/session.hpp"
#include "support/streams.hpp"

namespace freshet::test {
namespace {

/// igraph's solver stops at 1e-10, though on graphs under 128 vertices it is direct.
constexpr double kIgraphError = 1e-9;

/// The rank of each node by igraph. Some node with a teleport weight must exist.
std::vector<double> igraph_ranks(const Story& story, const Snapshot& snapshot,
                                 const PageRank::Options& ranking) {
  const std::vector<double> teleport = story.teleport(ranking);
  std::vector<igraph_integer_t> numbers(snapshot.exists.size());
  std::vector<double> reset;
  for (Node node = 0; node < numbers.size(); ++node) {
    numbers[node] = std::ssize(reset);
    if (snapshot.exists[node]) reset.push_back(teleport[node]);
  }
  // Given as arcs, since igraph would follow an undirected loop twice.
  std::vector<igraph_integer_t> ends;
  std::vector<double> weights;
  for (const Link& arc : snapshot.arcs()) {
    ends.insert(ends.end(), {numbers[arc.from], numbers[arc.to]});
    weights.push_back(arc.weight);
  }

  igraph_vector_int_t ends_view;
  igraph_vector_t reset_view;
  igraph_vector_t weights_view;
  igraph_vector_int_view(&ends_view, ends.data(), std::ssize(ends));
  igraph_vector_view(&reset_view, reset.data(), std::ssize(reset));
  igraph_vector_view(&weights_view, weights.data(), std::ssize(weights));

  // igraph aborts on any error.
  igraph_t graph;
  igraph_vector_t result;
  igraph_create(&graph, &ends_view, std::ssize(reset), /*directed=*/true);
  igraph_vector_init(&result, 0);
  igraph_personalized_pagerank(&graph, IGRAPH_PAGERANK_ALGO_PRPACK, &result, nullptr, igraph_vss_all(),
                               /*directed=*/true, ranking.damping, &reset_view,
                               ranking.weighted ? &weights_view : nullptr, nullptr);
  std::vector<double> ranks(numbers.size());
  for (Node node = 0; node < numbers.size(); ++node) {
    if (snapshot.exists[node]) ranks[node] = igraph_vector_get(&result, numbers[node]);
  }
  igraph_vector_destroy(&result);
  igraph_destroy(&graph);
  return ranks;
}

double distance(const std::vector<double>& a, const std::vector<double>& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return sum;
}

void expect_agreement(const Story& story, std::size_t index) {
  const PageRank::Options& ranking = story.rankings()[index];
  Graph graph(story.options());
  PageRank pagerank(graph, ranking);
  pagerank.start();
  for (std::size_t batch = 1; batch < story.steps().size(); ++batch) {
    SCOPED_TRACE(fmt::format("ranking {}, batch {}", index, batch));
    const Step& step = story.steps()[batch];
    graph.stage(std::array{RowSlice{&step.rows, 0, step.rows.size()}});
    pagerank.update(graph.commit());
    std::vector<double> ours(story.names().size());
    for (Node node = 0; node < ours.size(); ++node) {
      if (step.graph.exists[node]) ours[node] = pagerank.value(graph.ids().find(story.names()[node]));
    }
    const std::vector<double> theirs = igraph_ranks(story, step.graph, ranking);
    ASSERT_LE(distance(step.ranks[index], theirs), kIgraphError);
    ASSERT_LE(distance(ours, theirs), pagerank.error_bound() + kIgraphError);
  }
}

TEST(Igraph, TheTrueErrorOfPageRankStaysWithinTheReportedBound) {
  std::uint64_t seed = 0;
  for (const Topology topology :
       {Topology::kRandom, Topology::kCrowded, Topology::kLattice, Topology::kHubs}) {
    for (const bool undirected : {false, true}) {
      SCOPED_TRACE(fmt::format("seed {}", ++seed));
      Story story(1500, Naming::kDense, {.undirected = undirected});
      story.rank({.tolerance = 1e-3}).rank({}).rank({.weighted = true});
      story.rank({.seeds = {{"1"}, {"2", 4}, {"500"}, {"750", 0.5}, {"1499"}}});
      RandomStream(story, topology, Weights::kFew, seed).load(0.9).churn(3, 1).churn(3, 30).churn(1, 600);
      for (std::size_t i = 0; i < story.rankings().size(); ++i) expect_agreement(story, i);
    }
  }
}

/// The distance of each node from node 1 by igraph.
std::vector<double> igraph_lengths(const Snapshot& snapshot, bool weighted) {
  std::vector<igraph_integer_t> ends;
  std::vector<double> weights;
  for (const Link& edge : snapshot.edges) {
    ends.insert(ends.end(), {edge.from, edge.to});
    weights.push_back(weighted ? edge.weight : 1);
  }
  igraph_vector_int_t ends_view;
  igraph_vector_t weights_view;
  igraph_vector_int_view(&ends_view, ends.data(), std::ssize(ends));
  igraph_vector_view(&weights_view, weights.data(), std::ssize(weights));
  igraph_t graph;
  igraph_matrix_t result;
  igraph_create(&graph, &ends_view, std::ssize(snapshot.exists), !snapshot.undirected);
  igraph_matrix_init(&result, 0, 0);
  igraph_distances_dijkstra(&graph, &result, igraph_vss_1(1), igraph_vss_all(), &weights_view, IGRAPH_OUT);
  std::vector<double> lengths(snapshot.exists.size());
  for (Node node = 0; node < lengths.size(); ++node) lengths[node] = igraph_matrix_get(&result, 0, node);
  igraph_matrix_destroy(&result);
  igraph_destroy(&graph);
  return lengths;
}

TEST(Igraph, FindsPathsOfTheSameLengths) {
  for (const std::uint64_t seed : {1, 2}) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Story story(1500, Naming::kDense, {.undirected = seed == 2});
    RandomStream(story, Topology::kCrowded, Weights::kFew, seed).load(0.4).churn(3, 30).churn(1, 600);
    Session session({.graph = story.options()});
    const auto bfs = session.follow<Bfs>({"1"});
    const auto khop = session.follow<KHop>({"1", 3});
    const auto sssp = session.follow<Sssp>({"1"});
    for (const Step& step : std::span(story.steps()).subspan(1)) {
      session.apply(step.rows);
      const std::vector<double> hops = igraph_lengths(step.graph, false);
      const std::vector<double> distances = igraph_lengths(step.graph, true);
      for (Node node = 0; node < hops.size(); ++node) {
        if (!step.graph.exists[node]) continue;
        ASSERT_EQ(bfs[node], std::isinf(hops[node]) ? kInfiniteInteger : std::lround(hops[node])) << node;
        ASSERT_EQ(khop[node], hops[node] > 3 ? kInfiniteInteger : bfs[node]) << node;
        ASSERT_EQ(sssp[node], distances[node]) << node;
      }
    }
    EXPECT_GT(bfs->reached(), 1000);
  }
}

}  // namespace
}  // namespace freshet::test
