// Streams built to catch the mistakes that an incremental algorithm invites.

#include <gtest/gtest.h>

#include "support/replay.hpp"

namespace freshet::test {
namespace {

/// The edges from `first` to `last`, one after the other.
Batch path(Node first, Node last, Op op = Op::kAddEdge) {
  Batch batch;
  for (Node node = first; node < last; ++node) batch.push_back({op, node, node + 1});
  return batch;
}

/// The edges from `centre` to each of `first` to `last`.
Batch star(Node centre, Node first, Node last, Op op = Op::kAddEdge) {
  Batch batch;
  for (Node node = first; node <= last; ++node) batch.push_back({op, centre, node});
  return batch;
}

Batch operator+(Batch first, const Batch& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// A trap on the nodes below 100, beside a graph large enough that following a change beats starting over.
class Trap : public testing::Test {
 protected:
  Trap() { story_.rank({}); }

  Story& given(const Batch& batch) { return story_.then(batch + star(100, 101, 399) + path(101, 399)); }
  /// The components that the trap ends with, by the oracle.
  std::uint64_t components() const { return story_.steps().back().components.count - 1; }
  void TearDown() override { replay_every_way(story_); }

 private:
  Story story_{400, Naming::kDense};
};

TEST_F(Trap, AParallelOrReverseEdgeKeepsTheComponentWhole) {
  Story& story = given({add(0, 1), add(1, 2), add(1, 2), add(2, 1), add(2, 3)});
  story.then({cut(1, 2)}).then({cut(1, 2)});
  EXPECT_EQ(components(), 1);
  story.then({cut(2, 1), add(1, 2)}).then({cut(1, 2)});
  EXPECT_EQ(components(), 2);
}

TEST_F(Trap, TwoOrphansDoNotAdoptEachOther) {
  given(star(0, 1, 9) + Batch{add(1, 2), add(3, 4), add(4, 5), add(5, 3)})
      .then({cut(0, 1), cut(0, 2)})
      .then({cut(0, 3), cut(0, 4), cut(0, 5)});
  EXPECT_EQ(components(), 3);
}

TEST_F(Trap, AnOrphanDoesNotAdoptItsOwnDescendant) {
  given(star(0, 20, 29) + path(0, 9) + Batch{add(9, 2)})
      .then({cut(0, 1)})
      .then({cut(5, 6)})
      .then({cut(9, 2)});
  EXPECT_EQ(components(), 3);
}

TEST_F(Trap, ASplitTakesTheSmallestIdAway) {
  Story& story = given(path(0, 5) + star(5, 6, 30));
  for (Node node = 0; node < 4; ++node) story.then({cut(node, node + 1)});
  story.then({add(0, 30), declare(1)}).then({drop(0)}).then({add(1, 7)}).then({cut(1, 7)});
  EXPECT_EQ(components(), 2);
}

TEST_F(Trap, TheRootOfTheForestBecomesALeafAndLeaves) {
  given(star(50, 0, 20) + path(0, 20))
      .then(star(50, 1, 20, Op::kRemoveEdge))
      .then({cut(50, 0)})
      .then({cut(9, 10)});
  EXPECT_EQ(components(), 2);
}

TEST_F(Trap, ABridgeComesAndGoes) {
  Story& story = given(path(0, 49) + path(50, 99));
  for (Node turn = 0; turn < 6; ++turn)
    story.then({add(7 * turn, 99 - turn)}).then({cut(7 * turn, 99 - turn)});
  story.then({add(0, 50)}).then({cut(0, 50), add(49, 99)});
  EXPECT_EQ(components(), 1);
}

TEST_F(Trap, SeveralCutsInOneBatchLeaveAPieceThatNoSingleCutWould) {
  given(path(0, 59) + Batch{add(59, 0)}).then({cut(9, 10), cut(29, 30), cut(49, 50)});
  EXPECT_EQ(components(), 3);
}

TEST_F(Trap, AnInsertionInTheSameBatchMendsTheSplit) {
  given(path(0, 40) + path(60, 70))
      .then({cut(19, 20), add(40, 65), add(65, 0)})
      .then({cut(5, 6), cut(30, 31)});
  EXPECT_EQ(components(), 3);
}

TEST_F(Trap, AWindowAlwaysDeletesTheOldestEdges) {
  Story& story = given(path(0, 20));
  for (Node oldest = 0; oldest < 78; oldest += 3) {
    story.then(path(oldest + 20, oldest + 23) + path(oldest, oldest + 3, Op::kRemoveEdge));
  }
  EXPECT_EQ(components(), 1);
}

TEST_F(Trap, RowsTakeEffectInOrderWithinABatch) {
  Story& story = given({add(8, 9)}).then({add(1, 2), cut(1, 2), cut(3, 4), add(3, 4)});
  EXPECT_EQ(story.steps().back().counts.ignored, 1);
  story.then({drop(3), add(3, 5), declare(6), drop(6), add(7, 8), drop(8), declare(8)});
  EXPECT_EQ(components(), 2);
}

TEST_F(Trap, AVertexGainsItsFirstEdgeAndLosesItsLast) {
  Story& story = given(star(0, 1, 30) + Batch{add(40, 40)});
  story.then({add(1, 0)})
      .then({cut(1, 0), add(1, 2)})
      .then({cut(1, 2)})
      .then({add(1, 1)})
      .then({cut(40, 40)});
  EXPECT_EQ(components(), 1);
}

TEST(Traps, ALongPathIsCutInTheMiddle) {
  Story story(100'000, Naming::kDense);
  story.then(path(0, 99'999)).then({cut(49'999, 50'000)}).then({add(0, 99'999)});
  EXPECT_EQ(story.steps()[2].components.label.back(), 50'000);
  replay(story, {});
  replay(story, {.threads = 2, .interrupted = true});
}

TEST(Traps, AVertexCrossesTheDegreeOfAHubBothWays) {
  constexpr Node kPlain = Adjacency::kMaxPlainDegree;
  Story story(3 * kPlain, Naming::kDense);
  story.rank_three_ways().then(star(0, 1, kPlain - 1) + path(kPlain, 3 * kPlain - 1));
  story.then({add(0, kPlain)}).then({add(0, kPlain + 1)}).then({add(0, 5, 0.5), cut(0, 6)}).then({cut(0, 5)});
  story.then(star(0, 1, kPlain - 9, Op::kRemoveEdge))
      .then(star(0, 1, 2 * kPlain))
      .then({drop(0)})
      .then({add(0, 1)});
  replay_every_way(story);
}

TEST(Traps, TheNumbersOfDepartedVerticesGoToNewOnes) {
  Story story(600, Naming::kText);
  story.rank_three_ways().then(path(0, 99));
  for (Node first = 0; first < 500; first += 100) {
    story.then(path(first, first + 99, Op::kRemoveEdge) + path(first + 100, first + 199));
  }
  replay_every_way(story);
}

TEST(Traps, AHeavyEdgeLeavesLightOnesBehind) {
  Story story(300, Naming::kDense);
  story.rank({.weighted = true})
      .then(path(3, 299) + Batch{add(0, 1, 1e-100), add(0, 2, 3e-100), add(1, 0, 0)});
  story.then({add(0, 3, 1e100)}).then({cut(0, 3)}).then({add(1, 2, 1e-100)}).then({cut(1, 2)});
  story.then({add(0, 1, 0), cut(0, 1, 1e-100), cut(0, 2)});
  replay_every_way(story);
}

TEST(Traps, SeedsComeAndGo) {
  Story story(300, Naming::kDense);
  story.rank({.seeds = {{"0", 1}, {"1", 3}}}).then(path(2, 299));
  story.then({add(0, 2)})
      .then({declare(1)})
      .then({cut(0, 2)})
      .then({add(1, 9)})
      .then({drop(1)})
      .then({add(9, 0)});
  replay_every_way(story);
}

}  // namespace
}  // namespace freshet::test
