#include "freshet/io/generator.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/runtime/runtime.hpp"

namespace freshet {
namespace {

using ::testing::HasSubstr;
using Pair = std::pair<std::string, std::string>;

struct Line {
  Op op;
  Pair edge;

  bool operator==(const Line&) const = default;
};

std::vector<Line> generate(const GeneratorOptions& options, std::size_t limit = 1'000'000) {
  const auto source = open_generator(options);
  std::vector<Line> lines;
  for (auto slices = source->next(limit); !slices.empty(); slices = source->next(limit)) {
    const std::size_t before = lines.size();
    for (const RowSlice& slice : slices) {
      const Rows& rows = *slice.rows;
      for (std::size_t i = slice.begin; i < slice.end; ++i) {
        lines.push_back({rows.op(i), {rows.sources[i].to_string(), rows.targets[i].to_string()}});
      }
    }
    EXPECT_LE(lines.size() - before, limit);
  }
  return lines;
}

std::set<Pair> edge_set(const GeneratorOptions& options) {
  std::set<Pair> edges;
  for (const Line& line : generate(options)) EXPECT_TRUE(edges.insert(line.edge).second);
  return edges;
}

/// Applies the updates to their graph, expecting every row to take effect, and counts the deletions.
std::uint64_t replay(const GeneratorOptions& options) {
  GeneratorOptions graph = options;
  graph.updates = 0;
  std::set<Pair> alive = edge_set(graph);
  const std::vector<Line> updates = generate(options, 777);
  EXPECT_EQ(updates.size(), options.updates);
  std::uint64_t deletions = 0;
  for (const Line& line : updates) {
    const bool deletes = line.op == Op::kRemoveEdge;
    EXPECT_TRUE(deletes ? alive.erase(line.edge) == 1 : alive.insert(line.edge).second);
    deletions += deletes ? 1 : 0;
  }
  return deletions;
}

std::string refusal(const GeneratorOptions& options) {
  try {
    open_generator(options);
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), Error::Kind::kWrongCall);
    return error.what();
  }
  return "accepted";
}

class EveryShape : public testing::TestWithParam<std::pair<std::string_view, Shape>> {
 protected:
  void TearDown() override { configure_runtime({}); }

  static GeneratorOptions sized(std::uint64_t vertices, std::uint64_t edges) {
    return {.shape = GetParam().second, .vertices = vertices, .edges = edges};
  }
};

INSTANTIATE_TEST_SUITE_P(Generator, EveryShape, testing::ValuesIn(kShapeNames),
                         [](const auto& test) { return std::string(test.param.first); });

TEST_P(EveryShape, GivesExactlyTheEdgesAskedForWithoutLoopsOrCopies) {
  const std::set<Pair> edges = edge_set(sized(25'000, 40'000));
  EXPECT_EQ(edges.size(), 40'000);
  for (const auto& [from, to] : edges) {
    ASSERT_NE(from, to);
    ASSERT_LT(std::max(std::stoul(from), std::stoul(to)), 25'000);
  }
}

TEST_P(EveryShape, ListsEdgesInRandomOrder) {
  const std::vector<Line> lines = generate(sized(8000, 10'000));
  int rises = 0;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    rises += std::stoul(lines[i - 1].edge.first) < std::stoul(lines[i].edge.first) ? 1 : 0;
  }
  EXPECT_NEAR(rises, 5000, 200);
}

TEST_P(EveryShape, DependsOnTheSeedAndNotOnThreadsOrChunks) {
  for (const std::uint64_t updates : {0, 5000}) {
    GeneratorOptions options = sized(25'000, 35'000);
    options.updates = updates;
    options.deletion_order = DeletionOrder::kRandom;
    configure_runtime({.threads = 1});
    const std::vector<Line> serial = generate(options);
    configure_runtime({.threads = 7, .split_small_loops = true});
    EXPECT_TRUE(generate(options, 4001) == serial);
    options.seed = 2;
    EXPECT_FALSE(generate(options) == serial);
  }
}

TEST_P(EveryShape, FillsAGraphToTheLastEdgeAndRefusesOneMore) {
  // A road of 70 has eight rows of eight and one of six: 61 edges along the rows and 62 across.
  const std::uint64_t capacity = GetParam().second == Shape::kRoad ? 123 : 70 * 69;
  EXPECT_EQ(edge_set(sized(70, capacity)).size(), capacity);
  EXPECT_THAT(refusal(sized(70, capacity + 1)), HasSubstr(fmt::format("at most {} edges", capacity)));
  EXPECT_EQ(edge_set(sized(2, 1)).size(), 1);
  EXPECT_TRUE(edge_set(sized(0, 0)).empty());
}

TEST_P(EveryShape, UpdatesAddAbsentEdgesAndDeleteLivingOnes) {
  for (const DeletionOrder order : {DeletionOrder::kOldest, DeletionOrder::kRandom}) {
    for (const double share : {0.0, 0.3, 0.5, 0.8, 1.0}) {
      GeneratorOptions options = sized(3000, 2000);
      options.updates = 2000;
      options.deletions = share;
      options.deletion_order = order;
      EXPECT_EQ(replay(options), std::lround(share * 2000));
    }
  }
}

TEST_P(EveryShape, ALongStreamOnASmallGraphBringsDeletedEdgesBack) {
  for (const DeletionOrder order : {DeletionOrder::kOldest, DeletionOrder::kRandom}) {
    GeneratorOptions options = sized(16, 20);
    options.updates = 3000;
    options.deletion_order = order;
    EXPECT_EQ(replay(options), 1500);
  }
}

TEST(Generator, DeletesTheOldestEdgesFirst) {
  const std::vector<Line> graph = generate({.vertices = 100, .edges = 300});
  const std::vector<Line> updates = generate({.vertices = 100, .edges = 300, .updates = 300, .deletions = 1});
  EXPECT_TRUE(std::ranges::equal(graph, updates, {}, &Line::edge, &Line::edge));
}

TEST(Generator, IdStylesRenameTheSameGraph) {
  const std::vector<Line> dense = generate({.vertices = 200, .edges = 1000});
  for (const IdStyle style : {IdStyle::kSparse, IdStyle::kText}) {
    const std::vector<Line> styled = generate({.vertices = 200, .edges = 1000, .ids = style});
    std::map<std::string, std::string> forward;
    std::map<std::string, std::string> backward;
    const auto expect_renaming = [&](const std::string& number, const std::string& name) {
      EXPECT_EQ(forward.emplace(number, name).first->second, name);
      EXPECT_EQ(backward.emplace(name, number).first->second, number);
      EXPECT_EQ(Id(name).is_text(), style == IdStyle::kText);
      EXPECT_GT(name.size(), 10);
    };
    for (std::size_t i = 0; i < dense.size(); ++i) {
      expect_renaming(dense[i].edge.first, styled[i].edge.first);
      expect_renaming(dense[i].edge.second, styled[i].edge.second);
    }
  }
}

TEST(Generator, ShapesHaveTheirCharacter) {
  const auto share = [](Shape shape, const auto& holds) {
    const std::set<Pair> edges = edge_set({.shape = shape, .vertices = 10'000, .edges = 15'000});
    const auto count = std::ranges::count_if(edges, [&](const Pair& edge) {
      return holds(std::stoi(edge.first), std::stoi(edge.second), edges.contains({edge.second, edge.first}));
    });
    return static_cast<double>(count) / 15'000;
  };
  EXPECT_NEAR(share(Shape::kSocial, [](int, int, bool returned) { return returned; }), 0.75, 0.05);
  EXPECT_NEAR(share(Shape::kWeb, [](int from, int to, bool) { return from / 64 == to / 64; }), 0.98, 0.01);
  EXPECT_EQ(share(Shape::kRoad, [](int from, int to, bool) { return to == from + 1 || to == from + 100; }),
            1);

  const auto largest_degree = [](Shape shape) {
    std::map<std::string, int> degrees;
    int largest = 0;
    for (const Line& line : generate({.shape = shape, .vertices = 10'000, .edges = 50'000})) {
      largest = std::max(largest, ++degrees[line.edge.first]);
    }
    return largest;
  };
  EXPECT_GT(largest_degree(Shape::kSocial), 100);
  EXPECT_GT(largest_degree(Shape::kRmat), 300);
  EXPECT_LT(largest_degree(Shape::kSparse), 25);
}

TEST(Generator, RefusesWhatCannotBeMade) {
  EXPECT_THAT(refusal({.vertices = 1, .edges = 1}), HasSubstr("at most 0 edges"));
  EXPECT_THAT(refusal({.vertices = 5'000'000'000, .edges = 1}), HasSubstr("the limit is"));
  EXPECT_THAT(refusal({.vertices = 4'000'000'000, .edges = 1'000'000'000'000'000}), HasSubstr("memory"));
  EXPECT_THAT(refusal({.vertices = 9, .edges = 9, .updates = 9, .deletions = 1.5}), HasSubstr("from 0 to 1"));
  EXPECT_THAT(refusal({.vertices = 9, .edges = 9, .updates = 10, .deletions = 1}),
              HasSubstr("more edges than"));
  EXPECT_THAT(refusal({.vertices = 3, .edges = 5, .updates = 2, .deletions = 0}), HasSubstr("would pass"));
}

TEST(Generator, WritesEdgeListsAndUpdateFiles) {
  const std::string path = testing::TempDir() + fmt::format("generated-{}.txt", getpid());
  for (const GeneratorOptions& options :
       {GeneratorOptions{.vertices = 9000, .edges = 40'000, .ids = IdStyle::kSparse},
        GeneratorOptions{.vertices = 90, .edges = 400, .ids = IdStyle::kText, .updates = 50}}) {
    Output output(path, Output::Mode::kWhole);
    write_generated(options, output);
    output.close();

    std::string expected;
    for (const Line& line : generate(options)) {
      if (options.updates > 0) expected += line.op == Op::kAddEdge ? "+\t" : "-\t";
      expected += fmt::format("{}\t{}\n", line.edge.first, line.edge.second);
    }
    std::ostringstream written;
    written << std::ifstream(path).rdbuf();
    EXPECT_TRUE(written.str() == expected);
  }
  std::filesystem::remove(path);
}

TEST(Generator, HasNoWeightsForThoseWhoNeedThem) {
  const auto source = open_generator({.vertices = 100, .edges = 100});
  EXPECT_NO_THROW(source->read_weights(WeightUse::kKept));
  EXPECT_THROW(source->read_weights(WeightUse::kSigned), Error);
  EXPECT_THROW(source->read_weights(WeightUse::kNonNegative), Error);
}

}  // namespace
}  // namespace freshet
