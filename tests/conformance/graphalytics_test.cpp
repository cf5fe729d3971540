// The validation cases of LDBC Graphalytics, from graphalytics/ in the folder that FRESHET_TEST_DATA names.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "freshet/algorithms/catalog.hpp"
#include "freshet/engine/tables.hpp"
#include "freshet/stream/session.hpp"
#include "support/trial.hpp"

namespace freshet::test {
namespace {

struct Validation {
  std::string algorithm;
  /// An adjacency list, or the stem of a `.v` and an `.e` file.
  std::string input;
  std::string output;
  std::string parameter;
  Value value;

  bool undirected() const { return input.find("undir") != std::string::npos; }
};

void PrintTo(const Validation& test, std::ostream* out) { *out << test.output; }

std::vector<Validation> cases() {
  std::vector<Validation> all;
  for (const std::string kind : {"dir", "undir"}) {
    const auto add = [&](const std::string& algorithm, std::string folder, const std::string& parameter,
                         const Value& own, const Value& in_example) {
      all.push_back({algorithm, fmt::format("{}/{}-input", folder, kind),
                     fmt::format("{}/{}-output", folder, kind), parameter, own});
      for (char& letter : folder) letter = static_cast<char>(letter - 'a' + 'A');
      const std::string example = fmt::format("example/example-{}ected", kind);
      all.push_back({algorithm, example, fmt::format("{}-{}", example, folder), parameter, in_example});
    };
    const std::int64_t source = kind == "dir" ? 1 : 2;
    add("bfs", "bfs", "source", std::int64_t{1}, source);
    add("sssp", "sssp", "source", std::int64_t{1}, source);
    add("cdlp", "cdlp", "iterations", std::int64_t{5}, std::int64_t{2});
    add("pagerank", "pr", "iterations", std::int64_t{kind == "dir" ? 14 : 26}, std::int64_t{2});
    for (const std::string engine : {"forest", "monotone"}) add("wcc", "wcc", "engine", engine, engine);
  }
  return all;
}

class Graphalytics : public testing::TestWithParam<Validation> {
 protected:
  void SetUp() override {
    if (data_folder().empty()) GTEST_SKIP() << "FRESHET_TEST_DATA is not set";
    std::ifstream output(path(GetParam().output));
    for (std::string id, value; output >> id >> value;) expected_[id] = std::stod(value);
    ASSERT_FALSE(expected_.empty());
    read_graph(path(GetParam().input));
    ASSERT_FALSE(edges_.empty());

    const Description description = find_algorithm(builtin_algorithms(), GetParam().algorithm);
    for (const Arguments& arguments :
         every_tuning(description, description.defaults().set(GetParam().parameter, GetParam().value)))
      results_.push_back(session_.follow(description, arguments));
  }

  void expect_published_values() const {
    const bool real = GetParam().algorithm == "sssp" || GetParam().algorithm == "pagerank";
    for (const Results& results : results_) {
      const Table table = results.table();
      ASSERT_EQ(table.rows(), expected_.size());
      for (std::size_t row = 0; row < table.rows(); ++row) {
        const std::string id = cell_text(table.columns[0], row);
        const double value = std::stod(cell_text(table.columns[1], row));
        const double right = expected_.at(id);
        if (right >= static_cast<double>(kInfiniteInteger)) {
          EXPECT_GE(value, static_cast<double>(kInfiniteInteger)) << "vertex " << id;
        } else {
          EXPECT_NEAR(value, right, real ? 1e-4 * right : 0) << "vertex " << id;
        }
      }
    }
  }

  Session session_{{.graph = {.undirected = GetParam().undirected()}}};
  Rows vertices_;
  std::vector<Link> edges_;

 private:
  static std::string path(const std::string& name) { return data_folder() + "/graphalytics/" + name; }

  void read_graph(const std::string& input) {
    std::ifstream ids(input + ".v");
    for (Node v = 0; ids >> v;) vertices_.add_vertex(v);
    std::ifstream links(input + ".e");
    for (Link edge{}; links >> edge.from >> edge.to >> edge.weight;) edges_.push_back(edge);
    std::ifstream lists(input);
    for (std::string line; std::getline(lists, line);) {
      std::istringstream words(line);
      Node from = 0;
      if (words >> from) vertices_.add_vertex(from);
      for (Node to = 0; words >> to;) {
        if (from < to || !GetParam().undirected()) edges_.push_back({from, to});
      }
    }
  }

  std::map<std::string, double> expected_;
  std::vector<Results> results_;
};

INSTANTIATE_TEST_SUITE_P(Ldbc, Graphalytics, testing::ValuesIn(cases()));

TEST_P(Graphalytics, PassesAtOnce) {
  for (const Link& edge : edges_) vertices_.add(edge.from, edge.to, edge.weight);
  session_.apply(vertices_);
  expect_published_values();
}

TEST_P(Graphalytics, PassesEdgeByEdgeWhileOtherEdgesComeAndGo) {
  constexpr std::uint64_t kSeed = 4;
  SCOPED_TRACE(fmt::format("seed {}", kSeed));
  std::mt19937_64 random(kSeed);
  // Vertex 0 is in no case, and has the smallest id.
  const auto any_vertex = [&] { return random() % 6 == 0 ? 0 : edges_[random() % edges_.size()].to; };
  std::vector<Link> extras;
  const auto remove_extra = [&] {
    std::swap(extras[random() % extras.size()], extras.back());
    session_.apply(Rows().remove(extras.back().from, extras.back().to, extras.back().weight));
    extras.pop_back();
  };
  for (const Link& edge : edges_) {
    session_.apply(Rows().add(edge.from, edge.to, edge.weight));
    const Link& extra = extras.emplace_back(Link{any_vertex(), any_vertex(), random() % 2 == 0 ? 0 : 0.01});
    session_.apply(Rows().add(extra.from, extra.to, extra.weight));
    if (random() % 2 == 0) remove_extra();
  }
  session_.apply(vertices_);
  while (!extras.empty()) remove_extra();
  expect_published_values();
}

}  // namespace
}  // namespace freshet::test
