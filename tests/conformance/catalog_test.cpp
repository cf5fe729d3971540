// Every algorithm in the catalog against its reference. A new one is covered by being listed.

#include "freshet/algorithms/catalog.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/stream/session.hpp"
#include "support/trial.hpp"

namespace freshet::test {
namespace {

/// Of the algorithms that have `parameter`, or of all.
std::vector<std::string> algorithm_names(std::string_view parameter = {}) {
  std::vector<std::string> names;
  for (const Description& description : builtin_algorithms()) {
    if (parameter.empty() || find_parameter(description, parameter) != nullptr)
      names.push_back(description.name);
  }
  return names;
}

std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

LabelList labelled_seeds(const Names& names, Node labels) {
  LabelList seeds{{"absent", "0"}};
  for (Node node = 0; node < names.size(); node += node < labels + 3 ? 1 : 17)
    seeds.push_back({names[node], node % labels == 1 ? "one" : std::to_string(node % labels)});
  return seeds;
}

/// The values with which `parameter` is tried. None leaves it alone.
std::vector<Value> values_to_try(const Parameter& parameter, const Names& names) {
  const Value& kind = parameter.fallback;
  if (std::holds_alternative<bool>(kind)) return {false, true};
  if (std::holds_alternative<std::string>(kind)) return {parameter.choices.begin(), parameter.choices.end()};
  if (std::holds_alternative<VertexName>(kind)) return {VertexName{names[1]}};
  if (std::holds_alternative<LabelList>(kind)) return {labelled_seeds(names, 3)};
  if (std::holds_alternative<VertexList>(kind))
    return {kind, VertexList{{names[1]}, {names[2], 2.5}, {"absent", 9}}};
  if (parameter.name == "iterations" && parameter.presence == Presence::kOptional) return {std::int64_t{7}};
  if (parameter.presence == Presence::kRequired) return {kind};
  return {};
}

/// The mean difference between the real values of a result and those of its reference.
double mean_error(const Comparison& comparison) {
  double error = 0;
  double count = 0;
  for (std::size_t c = 0; c < comparison.actual.columns.size(); ++c) {
    const auto* actual = std::get_if<RealColumn>(&comparison.actual.columns[c].values);
    for (std::size_t row = 0; actual != nullptr && row < actual->size(); ++row, ++count)
      error += std::abs((*actual)[row] - std::get<RealColumn>(comparison.expected.columns[c].values)[row]);
  }
  return error / std::max(count, 1.0);
}

class EveryAlgorithm : public testing::TestWithParam<std::string> {
 protected:
  /// Every combination of the values to try. None if the algorithm has no meaning on the story's graph.
  std::vector<Arguments> meanings(const Story& story) const {
    if (description_.name == "als" && story.options().undirected) return {};
    std::vector<Arguments> all{description_.defaults()};
    for (const Parameter& parameter : description_.parameters) {
      std::vector<Arguments> next;
      for (const Value& value : values_to_try(parameter, story.names())) {
        for (Arguments arguments : all) next.push_back(arguments.set(parameter.name, value));
      }
      if (!next.empty()) all = next;
    }
    return all;
  }

  /// With the defaults where there are any, as well as with `meanings`.
  void expect_in_every_tuning(const Tale& tale, Trial trial) const {
    SCOPED_TRACE(tale.name);
    std::vector<Arguments> all = meanings(tale.story);
    if (all.size() > 2 && description_.defaults().missing() == nullptr)
      all.push_back(description_.defaults());
    for (const Arguments& arguments : all)
      expect_conformance(tale.story, description_, every_tuning(description_, arguments), trial);
  }

  /// With the last of the `meanings` alone, and a few tunings.
  void expect_on_threads(const Tale& tale, Trial trial) const {
    SCOPED_TRACE(tale.name);
    const std::vector<Arguments> all = meanings(tale.story);
    if (all.empty()) return;
    std::vector<Arguments> tunings = every_tuning(description_, all.back());
    if (tunings.size() > 3) tunings = {tunings[0], tunings[1], tunings[5]};
    expect_conformance(tale.story, description_, tunings, trial);
  }

  Description description_ = find_algorithm(builtin_algorithms(), GetParam());
};

INSTANTIATE_TEST_SUITE_P(Catalog, EveryAlgorithm, testing::ValuesIn(algorithm_names()), test_name);

TEST_P(EveryAlgorithm, EqualsItsReferenceAndReportsEveryChange) {
  for (const Tale& tale : short_tales()) expect_in_every_tuning(tale, {});
}

TEST_P(EveryAlgorithm, EqualsItsReferenceUnwatchedAndInterrupted) {
  expect_in_every_tuning(short_tales()[0], {.watched = false, .interrupted = true});
}

TEST_P(EveryAlgorithm, EqualsItsReferenceWhenRecomputed) {
  for (const Tale& tale : {short_tales().front(), short_tales().back()}) {
    SCOPED_TRACE(tale.name);
    for (const Arguments& arguments : meanings(tale.story))
      expect_conformance(tale.story, description_, {arguments}, {.recompute = true});
  }
}

TEST_P(EveryAlgorithm, EqualsItsReferenceOnSeveralThreads) {
  for (const Tale& tale : long_tales()) expect_on_threads(tale, {.threads = 2});
  expect_on_threads(long_tales().front(), {.threads = 7, .watched = false});
}

TEST_P(EveryAlgorithm, EqualsItsReferenceAtTheEndsOfEachRange) {
  const Tale& tale = short_tales()[0];
  SCOPED_TRACE(tale.name);
  const auto expect_with = [&](const Parameter& parameter, const Value& value) {
    Arguments arguments = meanings(tale.story).front().set(parameter.name, value);
    arguments.direction = Direction::kPush;
    expect_conformance(tale.story, description_, {arguments}, {.watched = false});
  };
  for (const Parameter& parameter : description_.parameters) {
    if (parameter.name == "tolerance") continue;
    if (std::holds_alternative<double>(parameter.fallback)) {
      expect_with(parameter, parameter.least);
      if (parameter.name != "epsilon") expect_with(parameter, parameter.most);
    } else if (std::holds_alternative<std::int64_t>(parameter.fallback)) {
      expect_with(parameter, static_cast<std::int64_t>(parameter.least));
      // For iterations, that is past the rounds which are usually kept.
      expect_with(parameter, static_cast<std::int64_t>(std::min(parameter.most, 35.0)));
    } else if (std::holds_alternative<LabelList>(parameter.fallback)) {
      for (const Node labels : {2, 5, 64}) expect_with(parameter, labelled_seeds(tale.story.names(), labels));
    }
  }
}

class WithEpsilon : public EveryAlgorithm {};

INSTANTIATE_TEST_SUITE_P(Catalog, WithEpsilon, testing::ValuesIn(algorithm_names("epsilon")), test_name);

TEST_P(WithEpsilon, StaysNearTheExactResult) {
  // Only PageRank states a bound.
  if (description_.name != "pagerank") {
    description_.compare = [](const Comparison& comparison) -> Difference {
      if (mean_error(comparison) <= 1e-9 + 20 * comparison.arguments.get<double>("epsilon")) return {};
      return fmt::format("the values are off by {} on average", mean_error(comparison));
    };
  }
  for (const Tale& tale : {short_tales()[0], short_tales()[2]}) {
    SCOPED_TRACE(tale.name);
    for (const Arguments& exact : meanings(tale.story)) {
      std::vector<Arguments> tunings{exact};
      for (const double epsilon : {1e-5, 0.01}) {
        const std::vector<Arguments> all =
            every_tuning(description_, Arguments(exact).set("epsilon", epsilon));
        tunings.insert(tunings.end(), {all[0], all[1], all[5]});
      }
      expect_conformance(tale.story, description_, tunings);
    }
  }
}

TEST_P(EveryAlgorithm, ProcessesFewEdgesForOneRowOnALargeGraph) {
  constexpr Node kSide = 150;
  const Story story(kSide, Naming::kDense);
  const Arguments arguments = meanings(story).back();
  Rows grid;
  for (Node v = 0; v < kSide * kSide; ++v) grid.add(v, v + 1, 1 + v % 3).add(v, v + kSide, 1 + v % 5);
  Session session;
  session.apply(grid);
  const Results results = session.follow(description_, arguments);
  const Node far = kSide * (kSide - 3) - 5;
  for (const Rows& row :
       {Rows().remove(far, far + 1), Rows().add(far, far + 2, 1), Rows().add(far, "new", 1)}) {
    session.apply(row);
    EXPECT_LT(figure(results, "edges_processed"), grid.size() / 8);
  }
}

}  // namespace
}  // namespace freshet::test
