#include "support/trial.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <map>
#include <optional>

#include "freshet/engine/tables.hpp"
#include "freshet/stream/session.hpp"
#include "freshet/stream/verifier.hpp"

namespace freshet::test {
namespace {

bool same_cell(const Column& a, std::size_t i, const Column& b, std::size_t j) {
  const auto same = [&]<class Values>(const Values& values) {
    const auto other = std::get<Values>(b.values)[j];
    if constexpr (std::is_same_v<Values, RealColumn>) {
      // Dividing by an algorithm's scale rounds.
      if (std::abs(values[i] - other) < 1e-13 * std::abs(other)) return true;
    }
    return values[i] == other;
  };
  return std::visit(same, a.values);
}

/// The table that a reader of changes would build up.
class Mirror {
 public:
  Mirror(Session& session, Results results)
      : results_(std::move(results)), changes_(session.watch(results_, 0)) {}

  Difference follow() {
    const Table& changes = tables_.emplace_back(changes_.table());
    for (std::size_t row = 0; row < changes.rows(); ++row) {
      const Id change = std::get<IdColumn>(changes.columns[1].values)[row];
      const Id vertex = std::get<IdColumn>(changes.columns[2].values)[row];
      if (rows_.contains(vertex) == (change == "added"))
        return fmt::format("vertex {} cannot be {}", vertex.to_string(), change.to_string());
      rows_[vertex] = {&changes, row};
      if (change == "removed") rows_.erase(vertex);
    }
    const Table table = results_.table();
    if (table.rows() != rows_.size()) return "the changes leave another number of vertices";
    std::size_t row = 0;
    for (const auto& [vertex, place] : rows_) {
      for (std::size_t c = 0; c < table.columns.size(); ++c) {
        const Column& listed = place.first->columns[c + 2];
        if (same_cell(table.columns[c], row, listed, place.second)) continue;
        return fmt::format("the {} of vertex {} went from {} to {} unreported", listed.name,
                           vertex.to_string(), cell_text(listed, place.second),
                           cell_text(table.columns[c], row));
      }
      ++row;
    }
    return std::nullopt;
  }

 private:
  Results results_;
  const Changes& changes_;
  std::deque<Table> tables_;
  std::map<Id, std::pair<const Table*, std::size_t>> rows_;
};

std::string name_of(const Description& description, const Arguments& arguments) {
  constexpr std::array kDirections{"auto", "push", "pull"};
  std::string name = fmt::format("{} ({})", description.name, kDirections[std::size_t(arguments.direction)]);
  const auto spell = []<class T>(const T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) return fmt::format("{}", value);
    return std::string("...");
  };
  for (const Parameter& parameter : description.parameters) {
    if (arguments.given(parameter.name))
      name += fmt::format(" --{} {}", parameter.name, std::visit(spell, arguments[parameter.name]));
  }
  return name;
}

void play(const Story& story, const Description& description, const std::vector<Arguments>& tunings,
          const Trial& trial, std::size_t batches) {
  std::optional<Table> expected;
  Session session({.graph = story.options(), .recompute = trial.recompute});
  std::deque<Mirror> mirrors;
  for (const Arguments& arguments : tunings) {
    Description tuned = description;
    tuned.name = name_of(description, arguments);
    tuned.reference = [&](const PlainGraph& graph, const Arguments& /*own*/) {
      if (!expected) expected = description.reference(graph, tunings.front());
      return *expected;
    };
    const Results results = session.follow(tuned, arguments);
    if (trial.watched) mirrors.emplace_back(session, results);
  }
  Verifier verifier(session.results(), tunings);
  for (std::size_t batch = 0; batch < std::min(batches, story.steps().size()); ++batch) {
    const Rows& rows = story.steps()[batch].rows;
    SCOPED_TRACE(fmt::format("batch {}, of {} rows", batch, rows.size()));
    session.apply(rows);
    if (trial.interrupted && batch % 4 == 3) {
      const Results all = session.results();
      for (const Follower* follower : all.followers()) follower->algorithm->recompute();
    }
    verifier.record(std::array{RowSlice{&rows, 0, rows.size()}});
    expected.reset();
    ASSERT_EQ(verifier.check().value_or(""), "");
    for (std::size_t i = 0; i < mirrors.size(); ++i)
      ASSERT_EQ(mirrors[i].follow().value_or(""), "") << name_of(description, tunings[i]);
  }
}

struct Plot {
  Topology topology;
  Weights weights;
  Naming naming;
  GraphOptions graph;
};

/// Takes away the nodes that tests use as sources and seeds, and brings them back under other numbers.
void leave_and_return(Story& story) {
  Batch back;
  for (const Link& copy : story.oracle().copies()) {
    if (std::min(copy.from, copy.to) <= 2) back.push_back(add(copy.to, copy.from, copy.weight));
    if (std::min(copy.from, copy.to) <= 2) back.push_back(add(copy.from, copy.to, copy.weight));
  }
  back.insert(back.end(), {add(1, 5), add(1, 9, 2)});
  story.then({drop(1)}).then({drop(0), drop(2), declare(1)}).then({drop(1), add(7, 8)}).then(back);
}

std::vector<Tale> tell(Node nodes, std::uint64_t seed, std::initializer_list<Plot> plots,
                       void (*go_on)(RandomStream&)) {
  // Another --gtest_random_seed gives other streams.
  seed += 1000 * static_cast<std::uint64_t>(testing::GTEST_FLAG(random_seed));
  std::vector<Tale> tales;
  for (const Plot& plot : plots) {
    Story story(nodes, plot.naming, plot.graph);
    RandomStream stream(story, plot.topology, plot.weights, ++seed);
    stream.load(0.8).churn(3, 2);
    if (!plot.graph.insert_only) leave_and_return(story);
    go_on(stream);
    tales.push_back({fmt::format("seed {}", seed), std::move(story)});
  }
  return tales;
}

}  // namespace

std::vector<Arguments> every_tuning(const Description& description, const Arguments& arguments) {
  std::vector<Arguments> tunings(3, arguments);
  tunings[1].direction = Direction::kPush;
  tunings[2].direction = Direction::kPull;
  if (!keeps_history(description, arguments)) return tunings;
  for (const auto& [rounds, like] : {std::pair{0, 1}, {1, 1}, {3, 1}, {4, 0}, {1000, 1}})
    tunings.push_back(Arguments(tunings[like]).set("history-rounds", std::int64_t{rounds}));
  return tunings;
}

void expect_conformance(const Story& story, const Description& description,
                        const std::vector<Arguments>& tunings, Trial trial) {
  if (testing::Test::HasFailure()) return;
  // Waking more threads than there are cores, for every tiny loop, is slow.
  std::size_t batches = trial.threads > 2 ? 3 : story.steps().size();
#ifdef __SANITIZE_THREAD__
  if (trial.threads == 1) return;
  batches = std::min<std::size_t>(batches, 6);
#endif
  SCOPED_TRACE(fmt::format("{} threads{}", trial.threads, trial.recompute ? ", recomputing" : ""));
  const Team team(trial.threads);
  EXPECT_NO_THROW(play(story, description, tunings, trial, batches));
}

const std::vector<Tale>& short_tales() {
  static const std::vector<Tale> tales =
      tell(90, 0,
           {{Topology::kRandom, Weights::kFew, Naming::kMixed, {}},
            {Topology::kCrowded, Weights::kWide, Naming::kSparse, {}},
            {Topology::kHubs, Weights::kFew, Naming::kText, {}},
            {Topology::kStar, Weights::kFew, Naming::kNegative, {.simple = true}},
            {Topology::kRandom, Weights::kNone, Naming::kSparse, {.insert_only = true}},
            {Topology::kPath, Weights::kNone, Naming::kDense, {.undirected = true}},
            {Topology::kLattice, Weights::kWide, Naming::kText, {.undirected = true}},
            {Topology::kHubs, Weights::kFew, Naming::kMixed, {.undirected = true, .simple = true}}},
           [](RandomStream& stream) { stream.churn(6, 4).tour(); });
  return tales;
}

const std::vector<Tale>& long_tales() {
  static const std::vector<Tale> tales =
      tell(2200, 100,
           {{Topology::kHubs, Weights::kFew, Naming::kMixed, {}},
            {Topology::kLattice, Weights::kFew, Naming::kDense, {.undirected = true}}},
           [](RandomStream& stream) { stream.churn(2, 40).churn(1, 600).churn(1, 1); });
  return tales;
}

const Parameter* find_parameter(const Description& description, std::string_view name) {
  const auto found = std::ranges::find(description.parameters, name, &Parameter::name);
  return found == description.parameters.end() ? nullptr : &*found;
}

bool keeps_history(const Description& description, const Arguments& arguments) {
  const Parameter* iterations = find_parameter(description, "iterations");
  return find_parameter(description, "history-rounds") != nullptr &&
         (iterations == nullptr || iterations->presence != Presence::kOptional ||
          arguments.given("iterations"));
}

std::uint64_t figure(const Results& results, std::string_view name) {
  for (const Figure& one : results.followers().front()->algorithm->figures()) {
    if (one.name == name) return std::get<std::uint64_t>(one.value);
  }
  ADD_FAILURE() << "there is no figure " << name;
  return 0;
}

std::string data_folder() {
  const char* folder = std::getenv("FRESHET_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
  return folder == nullptr ? "" : folder;
}

}  // namespace freshet::test
