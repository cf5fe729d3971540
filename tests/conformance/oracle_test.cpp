// The other tests trust the oracle, so here it meets answers that are known.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/story.hpp"

namespace freshet::test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

const Step& last(const Story& story) { return story.steps().back(); }

TEST(Oracle, DeletesTheLightestCopyUnlessTheRowGivesAWeight) {
  Story story(2, Naming::kDense);
  story.then({add(0, 1, 3), add(0, 1), add(0, 1, 0.5), add(0, 1, 2), cut(0, 1), cut(0, 1, 2), cut(0, 1, 9),
              cut(1, 0)});
  EXPECT_THAT(last(story).graph.edges, ElementsAre(Link{0, 1, 1}, Link{0, 1, 3}));
  EXPECT_EQ(last(story).counts.removed, 2);
  EXPECT_EQ(last(story).counts.ignored, 2);
}

TEST(Oracle, ASimpleUndirectedGraphCountsCopiesAndShowsTheLightest) {
  Story story(2, Naming::kDense, {.undirected = true, .simple = true});
  story.then({add(0, 1, 3), add(1, 0, 2), add(1, 1)});
  EXPECT_THAT(last(story).graph.arcs(), ElementsAre(Link{0, 1, 2}, Link{1, 0, 2}, Link{1, 1, 1}));
  story.then({cut(1, 0), cut(1, 1)});
  EXPECT_THAT(last(story).graph.edges, ElementsAre(Link{0, 1, 3}));
}

TEST(Oracle, AVertexExistsWhileItIsDeclaredOrHasAnEdge) {
  Story story(4, Naming::kDense);
  story.then({declare(0), declare(1), add(0, 1), add(1, 2), drop(1), drop(3)});
  EXPECT_THAT(last(story).graph.exists, ElementsAre(true, false, false, false));
  EXPECT_EQ(last(story).counts.removed, 2);
  EXPECT_EQ(last(story).counts.ignored, 1);
}

TEST(Oracle, LabelsAComponentWithItsSmallestId) {
  // The ids are 2, 1, 0, -1 and -2.
  Story story(5, Naming::kNegative);
  story.then({add(0, 4), add(1, 2), add(3, 2)});
  EXPECT_THAT(last(story).components.label, ElementsAre(4, 3, 3, 3, 4));
  EXPECT_THAT(last(story).components.size, ElementsAre(2, 3, 3, 3, 2));
}

TEST(Oracle, GivesTheRanksOfNetworkX) {
  Story story(4, Naming::kDense);
  story.rank({}).then({add(0, 1)});
  EXPECT_THAT(last(story).ranks[0], Pointwise(DoubleNear(1e-6), {0.350877, 0.649123, 0.0, 0.0}));
  story.then({add(1, 2), add(2, 0), add(0, 3)});
  EXPECT_THAT(last(story).ranks[0], Pointwise(DoubleNear(1e-6), {0.307853, 0.213762, 0.264622, 0.213762}));
}

}  // namespace
}  // namespace freshet::test
