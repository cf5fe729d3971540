// Paths, rankings and sizes, of algorithms whose results are plain to see.

#include "cli/own_program.hpp"
#include "cli/summary.hpp"

namespace freshet::cli {
namespace {

/// Counts down from each integer to 1, which reaches no vertex from `kFar` up.
class Countdown final : public Algorithm {
 public:
  static constexpr std::uint64_t kFar = 1000000;

  Countdown(const Graph& graph, bool circle) : graph_(graph), circle_(circle) {}

  void start() override {}
  void update(const Delta& /*delta*/) override { recompute(); }
  void recompute() override {
    if (touched() != nullptr) touched()->everything = true;
  }
  std::vector<Figure> figures() const override {
    const std::uint64_t one = 1;
    return {{"edges_processed", one}, {"reached", one}, {"rounds_refined", one}, {"history_bytes", one}};
  }
  void append_columns(std::span<const Vertex> vertices, Table& table) const override {
    IntegerColumn hops;
    IdColumn parents;
    for (const Vertex v : vertices) {
      const std::uint64_t id = graph_.ids()[v].word();
      const bool reached = id == 1 || (id < kFar && graph_.ids().find(id - 1) != kNoVertex);
      hops.push_back(reached ? static_cast<std::int64_t>(id) - 1 : kInfiniteInteger);
      parents.push_back(id == 1 && circle_ ? Id(2) : (id == 1 || !reached ? kNoId : Id(id - 1)));
    }
    table.columns.push_back({"hops", std::move(hops)});
    table.columns.push_back({"parent", std::move(parents)});
  }

 private:
  const Graph& graph_;
  bool circle_;
};

/// Labels the vertex 1 with 2, and all others with 1.
class Outsiders final : public Grouping {
 public:
  explicit Outsiders(const Graph& graph) : graph_(graph) {}

  void start() override {}
  void update(const Delta& /*delta*/) override {}
  void recompute() override {}
  std::vector<Figure> figures() const override { return {}; }
  Vertex label(Vertex v) const override { return graph_.ids().find(graph_.ids()[v] == 1 ? 2 : 1); }
  std::uint64_t members(Vertex label) const override {
    return graph_.ids()[label] == 1 ? graph_.vertex_count() - 1 : (graph_.ids()[label] == 2 ? 1 : 0);
  }
  void append_columns(std::span<const Vertex> vertices, Table& table) const override {
    IdColumn labels;
    for (const Vertex v : vertices) labels.push_back(graph_.ids()[label(v)]);
    table.columns.push_back({"label", std::move(labels)});
  }

 private:
  const Graph& graph_;
};

class Selecting : public OwnProgram {
 protected:
  Selecting() {
    write("in.txt", "3 4\n1 2\n2 3\n4 1000000\n");
    for (const std::string name : {"down", "circle"}) {
      program_.algorithms.push_back(
          {.name = name,
           .columns = {{.name = "hops"}, {.name = "parent", .names_vertices = true, .leads_back = true}},
           .make = [name](Graph& graph, const Arguments&) {
             return std::make_unique<Countdown>(graph, name == "circle");
           }});
    }
    program_.algorithms.push_back(
        {.name = "outsiders",
         .columns = {{.name = "label", .names_vertices = true, .labels_groups = true}},
         .make = [](Graph& graph, const Arguments&) { return std::make_unique<Outsiders>(graph); }});
  }
};

TEST_F(Selecting, APathIsListedFromItsStart) {
  EXPECT_EQ(table("down in.txt --path-to 3"), "vertex hops parent; 1 0 ; 2 1 1; 3 2 2");
  EXPECT_EQ(table("outsiders,down in.txt --path-to 1"), "vertex label hops parent; 1 2 0 ");
}

TEST_F(Selecting, APathMayBeLong) {
  write("long.txt", path_graph(300000));
  const std::vector<std::string> rows = split(call("run down long.txt --path-to 300000").out);
  ASSERT_EQ(rows.size(), 300001);
  EXPECT_EQ(rows.back(), "300000\t299999\t299999");
}

TEST_F(Selecting, AnUnreachableVertexHasAnEmptyPathAndAnAbsentOneNone) {
  const Outcome outcome = call("run down in.txt --path-to 1000000");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "vertex\thops\tparent\n");
  EXPECT_THAT(outcome.err, HasSubstr("no path leads to vertex \"1000000\""));
  EXPECT_THAT(refusal(1, "down in.txt --path-to -7 --out out.tsv"), HasSubstr("\"-7\" is not in the graph"));
  EXPECT_FALSE(exists("out.tsv"));
}

TEST_F(Selecting, ByChoosesAmongPaths) {
  EXPECT_THAT(refusal(2, "down,circle in.txt --path-to 2"),
              HasSubstr("--by down.parent or --by circle.parent"));
  for (const std::string column : {"down.parent", "down.hops"})
    EXPECT_EQ(split(table("circle,down in.txt --path-to 2 --by " + column), ';').size(), 3);
  EXPECT_THAT(refusal(1, "down,circle in.txt --path-to 2 --by circle.parent"), HasSubstr("in a circle"));
}

TEST_F(Selecting, AWrongCallForAPathStopsBeforeTheWork) {
  for (const std::string call :
       {"outsiders", "down --top 1", "down,outsiders --sizes", "down,outsiders --by label"})
    EXPECT_THAT(refusal(2, call + " in.txt --path-to 2 --stats stats.jsonl"), HasSubstr("--path-to"));
  EXPECT_FALSE(exists("stats.jsonl"));
}

TEST_F(Selecting, InfiniteValuesRankLast) {
  EXPECT_EQ(table("down in.txt --top 9 --by hops"),
            "vertex hops parent; 4 3 3; 3 2 2; 2 1 1; 1 0 ; 1000000 inf ");
  EXPECT_THAT(refusal(2, "down in.txt --top 1"), HasSubstr("with --by hops\n"));
}

TEST_F(Selecting, AMissingIdComesAndGoesInChanges) {
  write("updates.txt", "+ 3\n+ 2\n- 2\n");
  EXPECT_EQ(table("down updates.txt --batch 1 --changes -"),
            "batch change vertex hops parent; 1 added 3 inf ; 2 added 2 inf ; 2 changed 3 2 2; 3 removed 2 "
            "inf ; 3 changed 3 inf ");
}

TEST_F(Selecting, ALabelNeedNotBeInItsGroup) {
  EXPECT_EQ(table("outsiders in.txt --sizes"), "label size; 1 4; 2 1");
  EXPECT_EQ(table("outsiders in.txt --top 1"), "vertex label; 2 1");
}

TEST_F(Selecting, ATerminalGetsResultsAndNoCosts) {
  Session session;
  const Results results = session.follow(program_.algorithms[0], program_.algorithms[0].defaults());
  session.apply(Rows().add(1, 5));
  EXPECT_THAT(summary(session, results, 0), ::testing::EndsWith("\ndown: reached 1\n"));
  EXPECT_EQ(first_rows(results, {}), "vertex  hops  parent\n1       0\n5       inf\n");
}

}  // namespace
}  // namespace freshet::cli
