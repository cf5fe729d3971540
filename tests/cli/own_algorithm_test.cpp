// A program hands the command line an algorithm of its own.

#include <new>

#include "cli/shell.hpp"
#include "freshet/cli/cli.hpp"

namespace freshet::cli {
namespace {

/// Counts the edges that leave each vertex, but no further than `cap`, which its reference knows nothing of.
class Degree final : public Algorithm {
 public:
  Degree(const Graph& graph, std::int64_t cap) : graph_(graph), cap_(cap) {}

  void start() override {}
  void update(const Delta& /*delta*/) override { recompute(); }
  void recompute() override {
    if (touched() != nullptr) touched()->everything = true;
  }
  std::vector<Figure> figures() const override { return {}; }
  void append_columns(std::span<const Vertex> vertices, Table& table) const override {
    IntegerColumn degrees;
    for (const Vertex v : vertices)
      degrees.push_back(std::min(cap_, static_cast<std::int64_t>(graph_.out().degree(v))));
    table.columns.push_back({"degree", std::move(degrees)});
  }

 private:
  const Graph& graph_;
  std::int64_t cap_;
};

Table reference_degree(const PlainGraph& graph, const Arguments& /*arguments*/) {
  IntegerColumn degrees(graph.ids.size(), 0);
  for (const PlainGraph::Link& edge : graph.edges) ++degrees[edge.from];
  return {{{"degree", std::move(degrees)}}};
}

std::unique_ptr<Algorithm> make_degree(Graph& graph, const Arguments& arguments) {
  return std::make_unique<Degree>(graph, arguments.get<std::int64_t>("cap"));
}

class OwnAlgorithm : public ShellTest {
 protected:
  OwnAlgorithm() {
    write("in.txt", "1 2\n3 1\n3 2\n");
    for (const std::string name : {"fanout", "spread"}) {
      program_.algorithms.push_back(
          {.name = name,
           .parameters = {{"cap", name + " counts no further", std::int64_t{100}, 0, 100}},
           .columns = {{.name = "degree", .score = true}},
           .make = make_degree,
           .reference = reference_degree});
    }
  }

  Outcome call(const std::string& arguments) const {
    const std::vector<std::string> words = split("freshet run " + arguments, ' ');
    const std::string in = path("in.txt");
    const std::string out = path("out.tsv");
    std::vector<const char*> argv(words.size());
    std::ranges::transform(words, argv.begin(), &std::string::c_str);
    argv.insert(argv.end(), {in.c_str(), "--out", out.c_str(), "--quiet"});
    ::testing::internal::CaptureStderr();
    const int status = main(static_cast<int>(argv.size()), argv.data(), program_);
    return {status, compact(read("out.tsv")), ::testing::internal::GetCapturedStderr()};
  }

  Program program_;
};

TEST_F(OwnAlgorithm, GetsFlagsRankingAndVerification) {
  EXPECT_EQ(call("fanout,wcc --verify --batch 1 --top 2").out, "vertex degree component; 3 2 1; 1 1 1");
  EXPECT_EQ(call("fanout --cap 1").out, "vertex degree; 1 1; 2 0; 3 1");
  EXPECT_THAT(call("fanout --cap 1.5").err, HasSubstr("--cap takes a whole number from 0 to 100"));
}

TEST_F(OwnAlgorithm, FailsVerificationWhenItIsWrong) {
  const Outcome outcome = call("fanout --cap 1 --verify --batch 1");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.err,
            "freshet: batch 3 fails verification: fanout: vertex 3 has degree 1, and should have 2\n");
  EXPECT_FALSE(exists("out.tsv"));
}

TEST_F(OwnAlgorithm, ClashingNamesAreQualified) {
  EXPECT_THAT(call("fanout,spread --cap 1").err, HasSubstr("qualify it"));
  EXPECT_EQ(call("fanout,spread --spread.cap 1 --top 1 --by fanout.degree").out,
            "vertex fanout.degree spread.degree; 3 2 1");
}

TEST_F(OwnAlgorithm, RunningOutOfMemoryIsOneLine) {
  program_.algorithms.back().make = [](Graph&, const Arguments&) -> std::unique_ptr<Algorithm> {
    throw std::bad_alloc();
  };
  const Outcome outcome = call("spread");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(split(outcome.err), ElementsAre(HasSubstr("out of memory")));
}

}  // namespace
}  // namespace freshet::cli
