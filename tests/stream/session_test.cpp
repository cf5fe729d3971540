#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <tuple>

#include "stream/rows_of.hpp"

namespace freshet {
namespace {

using ::testing::ElementsAre;

/// Yields the edges 0-1, 1-2 and so on, two at a time, and then ends or fails.
class PathSource final : public Source {
 public:
  PathSource(std::size_t edges, bool fails) : fails_(fails) {
    for (std::size_t v = 0; v < edges; ++v) rows_.add(v, v + 1);
  }

  bool can_delete() const override { return false; }
  void read_weights(WeightUse /*use*/) override {}
  std::string description() const override { return "a path"; }
  ReadProgress progress() const override { return {}; }
  std::span<const RowSlice> next(std::size_t limit) override {
    slice_ = {&rows_, slice_.end, std::min(rows_.size(), slice_.end + std::min<std::size_t>(limit, 2))};
    if (slice_.size() == 0 && fails_) throw Error("path", rows_.size() + 1, "is malformed");
    return {&slice_, slice_.size() == 0 ? 0U : 1U};
  }

 private:
  bool fails_;
  Rows rows_;
  RowSlice slice_;
};

class Faulty final : public Algorithm {
 public:
  void start() override {}
  void update(const Delta& /*delta*/) override { recompute(); }
  void recompute() override {
    if (std::exchange(first_, false)) throw Error("out of luck");
  }
  void append_columns(std::span<const Vertex> /*vertices*/, Table& /*table*/) const override {}
  std::vector<Figure> figures() const override { return {}; }

 private:
  bool first_ = true;
};

TEST(Session, TakesNoBatchAfterOneFailedHalfway) {
  Session graph;
  const Description faulty{.name = "faulty",
                           .make = [](Graph&, const Arguments&) -> std::unique_ptr<Algorithm> {
                             return std::make_unique<Faulty>();
                           }};
  graph.follow(faulty, faulty.defaults());
  EXPECT_THROW(graph.apply(Rows().add(1, 2)), Error);
  EXPECT_THAT([&] { graph.apply(Rows().add(2, 3)); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("start a new session")));
}

TEST(Session, StaysUsableAfterRowsThatAreRefusedUpFront) {
  Session graph({.graph = {.insert_only = true}});
  EXPECT_THROW(graph.apply(Rows().remove(1, 2)), Error);
  EXPECT_THROW(graph.apply(Rows().add(1, 2, std::numeric_limits<Weight>::infinity())), Error);
  EXPECT_EQ(graph.apply(Rows().add(1, 2)).counts.added, 1U);
}

TEST(Session, ValuesAreReadByIdAfterEveryBatch) {
  Session graph;
  const auto wcc = graph.follow<Wcc>();
  graph.apply(Rows().add("bob", "alice").add("carol", "bob"));
  EXPECT_EQ(wcc["carol"], Id("alice"));
  const BatchStats& stats = graph.apply(Rows().remove("bob", "alice").remove(1, 2));
  EXPECT_EQ(std::tuple(stats.batch, stats.counts.removed, stats.counts.ignored), std::tuple(2U, 1U, 1U));
  EXPECT_EQ(wcc["carol"], Id("bob"));
  EXPECT_FALSE(wcc.contains("alice"));
  EXPECT_THROW(wcc["alice"], Error);
}

TEST(Session, AnAlgorithmCanJoinLate) {
  Session graph;
  graph.apply(Rows().add(1, 2).add(2, 3).add(3, 1));
  const auto rank = graph.follow<PageRank>({.tolerance = 1e-9});
  EXPECT_NEAR(rank[1], 1. / 3, 1e-9);
  graph.apply(Rows().add(1, 4));
  EXPECT_NEAR(rank[1], 0.307853, 1e-6);
}

TEST(Session, ARefusedBatchChangesNothing) {
  Session graph;
  const auto rank = graph.follow<PageRank>({.weighted = true});
  EXPECT_THROW(graph.apply(Rows().add(1, 2, 1).add(2, 3, -1)), Error);
  EXPECT_EQ(graph.apply(Rows().add(5, 5, 2)).batch, 1);
  EXPECT_EQ(rank.table().rows(), 1);
}

TEST(Session, PiecesOfASourceMakeOneBatch) {
  for (const bool keep_edges : {true, false}) {
    Session graph({.graph = {.insert_only = true, .keep_edges = keep_edges}});
    const Changes& changes = graph.watch(graph.follow<Wcc>());
    PathSource source(12, false);
    std::vector<std::string> batches;
    while (graph.apply(source, 5))
      batches.push_back(fmt::format("{}/{}", graph.last_batch().counts.rows, changes.size()));
    EXPECT_THAT(batches, ElementsAre("5/6", "5/5", "2/2"));
    EXPECT_THAT(rows_of(graph.results().sizes()), ElementsAre("0 13"));
  }
}

TEST(Session, StaysUsableAfterAMalformedRow) {
  Session graph;
  const auto wcc = graph.follow<Wcc>();
  PathSource source(3, true);
  EXPECT_THROW(graph.apply(source), Error);
  EXPECT_EQ(wcc->largest(), 4);
  graph.apply(Rows().remove(1, 2));
  EXPECT_EQ(wcc->components(), 2);
}

TEST(Session, RefusesWhatNeedsEdgesThatAreGone) {
  const GraphOptions forgetful{.insert_only = true, .keep_edges = false};
  EXPECT_THROW(Session({.graph = forgetful, .recompute = true}), Error);
  Session graph({.graph = forgetful});
  EXPECT_THROW(graph.follow<PageRank>(), Error);
  graph.apply(Rows().add(1, 2));
  EXPECT_THROW(graph.follow<Wcc>(), Error);
}

TEST(Results, TopIsTheStartOfTheSortedTable) {
  const SplitLoops loops(3);
  std::mt19937 random(5);
  const auto id = [&] {
    const auto number = random() % 3000;
    return fmt::format("{}{}", number % 2 == 0 ? "" : "v", number);
  };
  Rows rows;
  for (int i = 0; i < 2000; ++i) rows.add(id(), id());
  Session graph;
  const auto rank = graph.follow<PageRank>();
  graph.apply(rows);

  const std::vector<std::string> by_id = rows_of(rank.table());
  std::vector<std::string> by_rank = by_id;
  std::ranges::stable_sort(by_rank, std::greater<>(),
                           [&](const std::string& row) { return rank[row.substr(0, row.find(' '))]; });
  for (const std::size_t count : {0, 1, 7, 1500, 9999}) {
    const auto first = [&](std::vector<std::string> all) {
      all.resize(std::min(count, all.size()));
      return all;
    };
    EXPECT_EQ(rows_of(rank.top(count)), first(by_rank));
    EXPECT_EQ(rows_of(rank.table({.limit = count})), first(by_id));
  }
}

TEST(Results, TopSpansMoreThanAMillionVertices) {
  Rows rows;
  for (int v = 0; v < 1200000; v += 2) rows.add(v, v + 1);
  Session graph({.graph = {.insert_only = true, .keep_edges = false}});
  const auto wcc = graph.follow<Wcc>();
  graph.apply(rows.add(1199990, 1199992).add(500, 502).add(502, 504));
  EXPECT_THAT(rows_of(wcc.table({.top = 3, .sizes = true})), ElementsAre("500 6", "1199990 4", "0 2"));
}

}  // namespace
}  // namespace freshet
