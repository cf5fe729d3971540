// The references are ours too, so these hold each definition to values that follow from its formula.

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "freshet/algorithms/catalog.hpp"
#include "freshet/stream/session.hpp"
#include "support/streams.hpp"

namespace freshet::test {
namespace {

class Definition : public testing::Test {
 protected:
  template <class T>
  static void expect_verdict(const Result<T>& result, Id vertex, Id label, double confidence) {
    EXPECT_EQ(result[vertex].to_string(), label.to_string()) << vertex.to_string();
    EXPECT_NEAR(result->confidence(result.vertex(vertex)), confidence, 1e-6) << vertex.to_string();
  }

  Session session_;
  const LabelList seeds_{{"a", "x"}, {"b", "y"}};
};

TEST_F(Definition, LabelSpreadingDividesByTheRootsOfBothDegrees) {
  session_.apply(Rows().add("a", "c", 8).add("a", "d", 1).add("b", "c", 4).add("e", "a", 1));
  const auto plain = session_.follow<LabelSpreading>({.seeds = seeds_, .iterations = 1});
  expect_verdict(plain, "c", "y", 1 / (1 + 1 / std::sqrt(2)));
  expect_verdict(plain, "e", kNoId, 0);
  // 8 over the root of 9, against 4 over the root of 4.
  expect_verdict(session_.follow<LabelSpreading>({.seeds = seeds_, .iterations = 1, .weighted = true}), "c",
                 "x", 4.0 / 7);
}

TEST_F(Definition, LabelSpreadingMixesInTheSeedsInEveryRound) {
  session_.apply(Rows().add("a", "b"));
  expect_verdict(session_.follow<LabelSpreading>({.seeds = seeds_, .iterations = 1}), "b", "x", 0.8);
  expect_verdict(session_.follow<LabelSpreading>({.seeds = seeds_, .iterations = 2}), "b", "y",
                 0.2 / (0.2 + 0.8 * 0.2));
}

TEST_F(Definition, CoemTakesTheWeightedMeanOverBothDirectionsAndKeepsSeeds) {
  session_.apply(Rows().add("a", "m", 1).add("n", "m", 3).add("n", "b", 1));
  const auto coem = session_.follow<Coem>({.seeds = seeds_, .iterations = 3, .weighted = true});
  // The score of x goes from a to m, to n, and back to m.
  expect_verdict(coem, "m", "x", 0.25 + 0.75 * 0.75 * 0.25);
  expect_verdict(coem, "b", "y", 1);
}

TEST_F(Definition, ATieGoesToTheSmallerLabel) {
  session_.apply(Rows().add("b", "m").add("a", "m"));
  expect_verdict(session_.follow<Coem>({.seeds = {{"a", "10"}, {"b", "9"}}}), "m", 9, 0.5);
}

TEST_F(Definition, BeliefPropagationMultipliesWhatTheNeighboursImply) {
  session_.apply(Rows().add("a", "m").add("m", "c").add("b", "n").add("n", "far"));
  const auto beliefs = session_.follow<BeliefPropagation>(
      {.seeds = {{"a", "x"}, {"c", "x"}, {"b", "y"}}, .iterations = 1, .homophily = 0.6, .certainty = 0.9});
  constexpr double kImplied = 0.9 * 0.6 + 0.1 * 0.4;
  expect_verdict(beliefs, "n", "y", kImplied);
  expect_verdict(beliefs, "m", "x", 1 / (1 + std::pow((1 - kImplied) / kImplied, 2)));
  expect_verdict(beliefs, "a", "x", 0.9);
  expect_verdict(beliefs, "far", kNoId, 0);
}

TEST_F(Definition, AlsPredictsTheMissingRatingOfAMatrixOfRankOne) {
  Rows ratings;
  for (int user = 1; user <= 4; ++user) {
    for (int item = 11; item <= 14; ++item) ratings.add(user, item, user * (item - 12.5));
  }
  const auto als = session_.follow<Als>({.rank = 1, .iterations = 30, .regularization = 1e-5});
  session_.apply(ratings);
  session_.apply(Rows().remove(3, 11));
  EXPECT_NEAR(als->predict(als.vertex(3), als.vertex(11)), -4.5, 1e-3);
  EXPECT_LT(als->rmse(), 1e-3);
}

TEST_F(Definition, AlsLeavesEachItemWhereThePenalisedErrorHasNoSlope) {
  const std::vector<double> ratings{5, -2, 3.5};
  session_.apply(Rows().add(0, 9, 5).add(1, 9, -2).add(2, 9, 3.5).add(0, 8, 1).add(1, 8, 4).add(2, 7, 2));
  const auto als = session_.follow<Als>({.rank = 3, .iterations = 2, .regularization = 0.2});
  const Vertex item = als.vertex(9);
  for (int i = 0; i < 3; ++i) {
    double pull = 0;
    for (int user = 0; user < 3; ++user)
      pull += (ratings[user] - als->predict(als.vertex(user), item)) * als->user_factors(als.vertex(user))[i];
    EXPECT_NEAR(pull, 0.2 * 3 * als->item_factors(item)[i], 1e-6);
    EXPECT_GT(std::abs(pull), 0.01);
  }
}

// The oracle's ranks are held to igraph's.
TEST_F(Definition, ManyRoundsOfPageRankReachTheOraclesRanks) {
  Story story(80, Naming::kDense);
  RandomStream(story.rank_three_ways(), Topology::kHubs, Weights::kFew, /*seed=*/1).load(0.9).churn(3, 5);
  std::vector<Result<PageRankRounds>> ranks;
  for (const PageRank::Options& ranking : story.rankings())
    ranks.push_back(session_.follow<PageRankRounds>({200, ranking.damping, ranking.weighted, ranking.seeds}));
  for (const Step& step : story.steps()) {
    session_.apply(step.rows);
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      for (Node node = 0; node < story.names().size(); ++node)
        ASSERT_NEAR(step.graph.exists[node] ? ranks[i][node] : 0, step.ranks[i][node], 1e-11) << "seed 1";
    }
  }
}

}  // namespace
}  // namespace freshet::test
