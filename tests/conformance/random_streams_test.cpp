#include <fmt/core.h>
#include <gtest/gtest.h>

#include <string>

#include "support/replay.hpp"
#include "support/streams.hpp"

namespace freshet::test {
namespace {

constexpr GraphOptions kUndirected{.undirected = true};
constexpr GraphOptions kSimple{.simple = true};
constexpr GraphOptions kUndirectedSimple{.undirected = true, .simple = true};
constexpr GraphOptions kInsertOnly{.insert_only = true};
constexpr GraphOptions kNoEdges{.insert_only = true, .keep_edges = false};

struct Case {
  std::string name;
  Topology topology;
  Node nodes;
  Naming naming;
  Weights weights;
  GraphOptions options;
};

void PrintTo(const Case& value, std::ostream* out) { *out << value.name; }

/// `--gtest_random_seed=N` gives other streams than the usual ones.
std::uint64_t first_seed() { return std::uint64_t{1000} * GTEST_FLAG_GET(random_seed) + 1; }

class Tour : public testing::TestWithParam<Case> {};

// Thousands of nodes fill several blocks, and give stars and hubs more edges than a plain vertex can hold.
INSTANTIATE_TEST_SUITE_P(
    RandomStreams, Tour,
    testing::Values(
        Case{"Random", Topology::kRandom, 4500, Naming::kDense, Weights::kNone, {}},
        Case{"RandomUndirectedText", Topology::kRandom, 1500, Naming::kText, Weights::kFew, kUndirected},
        Case{"CrowdedWideWeights", Topology::kCrowded, 1100, Naming::kMixed, Weights::kWide, {}},
        Case{"CrowdedSimple", Topology::kCrowded, 40, Naming::kNegative, Weights::kFew, kSimple},
        Case{"Lattice", Topology::kLattice, 2500, Naming::kSparse, Weights::kNone, {}},
        Case{"LatticeUndirectedSimple", Topology::kLattice, 1200, Naming::kDense, Weights::kWide,
             kUndirectedSimple},
        Case{"Path", Topology::kPath, 2200, Naming::kNegative, Weights::kNone, {}},
        Case{"Star", Topology::kStar, 2200, Naming::kDense, Weights::kWide, {}},
        Case{"StarUndirectedSimple", Topology::kStar, 1400, Naming::kSparse, Weights::kNone,
             kUndirectedSimple},
        Case{"Hubs", Topology::kHubs, 1500, Naming::kMixed, Weights::kFew, {}},
        Case{"HubsUndirected", Topology::kHubs, 1200, Naming::kDense, Weights::kNone, kUndirected},
        Case{"HubsSimple", Topology::kHubs, 2200, Naming::kText, Weights::kWide, kSimple},
        Case{"InsertOnly", Topology::kRandom, 2200, Naming::kSparse, Weights::kFew, kInsertOnly},
        Case{"WithoutEdges", Topology::kRandom, 5000, Naming::kDense, Weights::kNone, kNoEdges},
        Case{"WithoutEdgesMixedIds", Topology::kLattice, 2500, Naming::kMixed, Weights::kNone, kNoEdges}),
    testing::PrintToStringParamName());

TEST_P(Tour, EveryBatchEqualsTheOracle) {
  const Case& test = GetParam();
  SCOPED_TRACE(fmt::format("seed {}", first_seed()));
  Story story(test.nodes, test.naming, test.options);
  if (test.options.keep_edges) story.rank_three_ways();
  RandomStream(story, test.topology, test.weights, first_seed()).tour();
  replay_every_way(story);
}

/// The seed chooses the kind of graph too.
Story varied_story(Node nodes, std::uint64_t seed) {
  return {nodes, static_cast<Naming>(seed % 5), {.undirected = (seed & 1) != 0, .simple = (seed & 2) != 0}};
}

// On a few vertices, the rows of one batch keep meeting each other.
TEST(RandomStreams, TinyGraphsEqualTheOracle) {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + 180 && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Story story = varied_story(4 + seed % 23, seed);
    story.rank_three_ways();
    RandomStream(story, static_cast<Topology>(seed / 4 % 6), static_cast<Weights>(seed % 3), seed)
        .churn(10, 1)
        .load(0.7)
        .churn(20, 1 + seed % 11)
        .delete_and_restore()
        .churn(3, 60);
    for (const Direction direction : {Direction::kAuto, Direction::kPush, Direction::kPull}) {
      replay(story, {.direction = direction, .in_pieces = seed % 7 < 3});
    }
    replay(story, {.split_small_loops = true, .interrupted = true});
  }
}

// Without PageRank, batches are cheap enough to wear the spanning forest down on several threads.
TEST(RandomStreams, ComponentsSurviveLongChurn) {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + 8 && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Story story = varied_story(1300, seed);
    RandomStream stream(story, seed % 3 == 0 ? Topology::kRandom : Topology::kLattice, Weights::kNone, seed);
    stream.load(0.85).churn(40, 4).churn(40, 40).churn(5, 600).churn(30, 10);
    replay(story, {.watched = seed % 2 == 0});
    replay(story, {.threads = 2, .split_small_loops = true, .direction = Direction::kPull});
    replay(story, {.threads = 7, .split_small_loops = true, .direction = Direction::kPush});
  }
}

// Large enough for repairs to be shared among threads, to be given up, and to be taken up again.
TEST(RandomStreams, ComponentsOfAThinLatticeFollowBatchesThatGrowAndShrink) {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + 2; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Story story(10'000, Naming::kDense, {.undirected = seed % 2 == 0});
    RandomStream stream(story, Topology::kLattice, Weights::kNone, seed);
    stream.load(0.7).churn(6, 30).churn(3, 300).churn(2, 4000).churn(6, 10).load(0.9).churn(4, 100);
    replay(story, {});
    replay(story, {.threads = 2, .watched = false});
    replay(story, {.threads = 7, .split_small_loops = true});
  }
}

TEST(RandomStreams, ABatchTooLargeToListIsComputedFromNothing) {
  SCOPED_TRACE(fmt::format("seed {}", first_seed()));
  constexpr Node kNodes = 3000;
  Story story(kNodes, Naming::kDense);
  story.rank({});
  RandomStream stream(story, Topology::kRandom, Weights::kNone, first_seed());
  stream.load(0.8);
  // Two million rows cancel each other, and the graph loses every tenth edge and gains some.
  Batch flood;
  for (const Link& copy : story.oracle().copies()) {
    if (copy.from % 10 == 0)
      flood.insert(flood.end(), {cut(copy.from, copy.to), add(copy.to, copy.from / 20)});
  }
  for (Node i = 0; i < 1'100'000; ++i)
    flood.insert(flood.end(), {add(i % kNodes, i % 2999), cut(i % kNodes, i % 2999)});
  story.then(flood);
  stream.churn(3, 20);
  replay(story, {.threads = 2, .in_pieces = true});
}

TEST(RandomStreams, AWholeTourIsRightOnManyThreads) {
  SCOPED_TRACE(fmt::format("seed {}", first_seed()));
  Story story(1200, Naming::kMixed);
  story.rank({.damping = 0.7, .tolerance = 1e-4, .weighted = true});
  RandomStream(story, Topology::kHubs, Weights::kFew, first_seed()).tour();
  replay(story, {.threads = 7, .split_small_loops = true, .direction = Direction::kPush});
  replay(story, {.threads = 7, .split_small_loops = true, .direction = Direction::kPull});
  replay(story, {.threads = 64, .split_small_loops = true});
}

TEST(RandomStreams, LargeBatchesAreRightWithoutSplittingSmallLoops) {
  SCOPED_TRACE(fmt::format("seed {}", first_seed()));
  Story story(12'000, Naming::kDense);
  story.rank({});
  RandomStream(story, Topology::kCrowded, Weights::kNone, first_seed()).load(0.5).load(0.4).churn(2, 5000);
  for (const unsigned threads : {2, 7, 64}) replay(story, {.threads = threads});
}

TEST(RandomStreams, PageRankKeepsItsBoundsAtTheEndsOfItsOptions) {
  SCOPED_TRACE(fmt::format("seed {}", first_seed()));
  Story story(60, Naming::kDense);
  story.rank({.damping = 0}).rank({.damping = 0.99}).rank({.tolerance = 0.1}).rank({.tolerance = 1e-12});
  story.rank({.tolerance = 1e-12, .weighted = true, .seeds = {{"3", 1e-9}, {"4", 1e9}}});
  RandomStream(story, Topology::kRandom, Weights::kWide, first_seed()).tour();
  for (const Direction direction : {Direction::kAuto, Direction::kPush, Direction::kPull}) {
    replay(story, {.direction = direction});
  }
}

TEST(RandomStreams, TenThousandBatchesShowNoDrift) {
  SCOPED_TRACE(fmt::format("seed {}", first_seed()));
  Story story(50, Naming::kMixed);
  story.rank({.tolerance = 1e-10}).rank({.damping = 0.7, .tolerance = 1e-10, .weighted = true});
  RandomStream(story, Topology::kLattice, Weights::kWide, first_seed()).load(1).churn(10'000, 3);
  replay(story, {});
  replay(story, {.direction = Direction::kPush});
}

}  // namespace
}  // namespace freshet::test
