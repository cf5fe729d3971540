#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <map>
#include <random>

#include "stream/rows_of.hpp"

namespace freshet {
namespace {

using ::testing::ElementsAre;

/// Works out the changes to `component` and `pagerank` by comparing whole tables.
class TableDiffer {
 public:
  explicit TableDiffer(double threshold) : threshold_(threshold) {}

  std::vector<std::string> changes(std::uint64_t batch, const Table& table) {
    std::map<std::string, Values> now;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      now[cell_text(table.columns[0], row)] = {cell_text(table.columns[1], row),
                                               std::get<RealColumn>(table.columns[2].values)[row]};
    }
    std::map<Id, std::string> rows;
    const auto list = [&](const std::string& id, std::string_view change, const Values& values) {
      rows[id] = fmt::format("{} {} {} {} {}", batch, change, id, values.first, values.second);
    };
    for (const auto& [id, values] : now) {
      const auto [last, added] = listed_.emplace(id, values);
      const double step = std::abs(values.second - last->second.second);
      if (added || values.first != last->second.first ||
          (step > 0 && step >= threshold_ * last->second.second))
        list(id, added ? "added" : "changed", last->second = values);
    }
    for (const auto& [id, values] : listed_) {
      if (!now.contains(id)) list(id, "removed", values);
    }
    std::vector<std::string> ordered;
    ordered.reserve(rows.size());
    for (const auto& row : rows) ordered.push_back(row.second);
    std::erase_if(listed_, [&](const auto& entry) { return !now.contains(entry.first); });
    return ordered;
  }

 private:
  using Values = std::pair<std::string, double>;

  double threshold_;
  std::map<std::string, Values> listed_;
};

void follow_random_stream(unsigned seed, double threshold, const PageRank::Options& options, bool recompute) {
  SCOPED_TRACE(fmt::format("seed {}", seed));
  std::mt19937 random(seed);
  const auto id = [&] {
    const auto number = random() % 500;
    return fmt::format("{}{}", number < 200 ? "v" : "", number);
  };
  Session graph({.recompute = recompute});
  graph.follow<Wcc>();
  graph.follow<PageRank>(options);
  const Changes& changes = graph.watch(graph.results(), threshold);
  TableDiffer oracle(threshold);
  std::vector<std::pair<std::string, std::string>> edges;
  for (int batch = 1; batch <= 250; ++batch) {
    Rows rows;
    for (int row = batch % 50 == 1 ? 150 : 1; row > 0; --row) {
      if (edges.empty() || random() % 3 != 0) {
        edges.emplace_back(id(), id());
        rows.add(edges.back().first, edges.back().second);
      } else {
        std::swap(edges[random() % edges.size()], edges.back());
        rows.remove(edges.back().first, edges.back().second);
        edges.pop_back();
      }
    }
    if (batch % 40 == 20) rows.add("seed", id());
    if (batch % 40 == 0) rows.remove_vertex("seed");
    graph.apply(rows);
    ASSERT_EQ(rows_of(changes.table()), oracle.changes(batch, graph.results().table())) << "batch " << batch;
  }
}

TEST(Changes, AreThoseBetweenWholeTables) {
  follow_random_stream(1, 0.01, {}, false);
  follow_random_stream(2, 0, {.tolerance = 1e-3}, false);
  follow_random_stream(3, 0.2, {.tolerance = 1e-3}, true);
}

TEST(Changes, AreThoseBetweenWholeTablesOnManyThreads) {
  const SplitLoops loops(3);
  follow_random_stream(4, 0.01, {.tolerance = 1e-2}, false);
}

TEST(Changes, FollowASeedThatComesAndGoes) { follow_random_stream(5, 0.01, {.seeds = {{"seed"}}}, false); }

/// Gives every vertex an equal share and a word that names no vertex, touches none, and counts its reads.
class Share final : public Algorithm {
 public:
  struct Options {};

  Share(const Graph& graph, Options /*options*/) : graph_(graph) {}

  void start() override {}
  void update(const Delta& /*delta*/) override {}
  void recompute() override {}
  std::vector<Figure> figures() const override { return {}; }
  double scale() const override { return 1 / static_cast<double>(graph_.vertex_count()); }
  void append_columns(std::span<const Vertex> vertices, Table& table) const override {
    reads_ += vertices.size();
    IdColumn words;
    for (std::size_t i = 0; i < vertices.size(); ++i) words.push_back("equal");
    table.columns.push_back({"share", RealColumn(vertices.size(), scale())});
    table.columns.push_back({"kind", std::move(words)});
  }
  std::size_t reads() const { return reads_; }

 private:
  const Graph& graph_;
  mutable std::atomic<std::size_t> reads_ = 0;
};

Description describe(std::type_identity<Share> /*algorithm*/) {
  return {.name = "share", .columns = {{"share"}, {"kind"}}};
}

TEST(Changes, ADriftOfScaleIsFoundWithoutLookingAtEveryVertex) {
  Session graph;
  const auto share = graph.follow<Share>();
  Rows rows;
  for (int v = 0; v < 10000; ++v) rows.add_vertex(v);
  graph.apply(rows);
  const Changes& changes = graph.watch(share);
  EXPECT_EQ(changes.size(), 10000);
  // 10,000 / 10,102 is the first share below 99%.
  for (int v = 10000; v < 10101; ++v) {
    graph.apply(Rows().add_vertex(v));
    ASSERT_EQ(changes.size(), 1);
  }
  EXPECT_EQ(share->reads(), 10101);
  graph.apply(Rows().add_vertex(10101));
  EXPECT_EQ(changes.size(), 10001);
  EXPECT_EQ(rows_of(changes.table())[0], fmt::format("103 changed 0 {} equal", 1. / 10102));
}

TEST(Changes, TextIsNotMistakenForAVertexOfTheSameName) {
  Session graph;
  const Changes& changes = graph.watch(graph.follow<Share>(), 10);
  graph.apply(Rows().add_vertex("equal").add_vertex(1));
  graph.apply(Rows().remove_vertex("equal"));
  graph.apply(Rows().add_vertex("other").remove_vertex(1));
  EXPECT_THAT(rows_of(changes.table()), ElementsAre("3 removed 1 0.5 equal", "3 added other 1 equal"));
}

TEST(Changes, NothingIsReadUnlessItIsWatched) {
  Session graph;
  const auto share = graph.follow<Share>();
  const Changes& components = graph.watch(graph.follow<Wcc>());
  graph.apply(Rows().add(1, 2));
  EXPECT_THAT(rows_of(components.table()), ElementsAre("1 added 1 1", "1 added 2 1"));
  EXPECT_EQ(share->reads(), 0);
}

}  // namespace
}  // namespace freshet
