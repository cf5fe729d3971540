#include "support/replay.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "freshet/runtime/runtime.hpp"
#include "support/algorithm_check.hpp"
#include "support/graph_check.hpp"

namespace freshet::test {
namespace {

using Checks = std::vector<std::unique_ptr<AlgorithmCheck>>;

std::string describe(const Setting& setting) {
  const auto word = [](bool holds, const char* text) { return holds ? text : ""; };
  return fmt::format(
      "{} threads{}{}{}{}{}{}", setting.threads, word(setting.split_small_loops, ", split loops"),
      word(setting.direction == Direction::kPush, ", push"),
      word(setting.direction == Direction::kPull, ", pull"), word(setting.in_pieces, ", in pieces"),
      word(!setting.watched, ", unwatched"), word(setting.interrupted, ", interrupted"));
}

void stage(Graph& graph, const Rows& rows, bool in_pieces) {
  const std::size_t size = rows.size();
  if (!in_pieces) return graph.stage(std::array{RowSlice{&rows, 0, size}});
  // Uneven, so that one batch has both small and large calls. In a short batch some slices are empty.
  const std::size_t few = std::min<std::size_t>(size / 5, 3);
  graph.stage(std::array{RowSlice{&rows, 0, few}});
  graph.stage(std::array{RowSlice{&rows, few, size / 4}, RowSlice{&rows, size / 4, size / 2}});
  graph.stage(std::array{RowSlice{&rows, size / 2, size - few}, RowSlice{&rows, size - few, size}});
}

Checks start_algorithms(Graph& graph, const Story& story, const Setting& setting) {
  Checks checks;
  checks.push_back(std::make_unique<WccCheck>(graph, Wcc::Options{.direction = setting.direction}));
  for (std::size_t i = 0; i < story.rankings().size(); ++i) {
    PageRank::Options options = story.rankings()[i];
    options.direction = setting.direction;
    checks.push_back(std::make_unique<PageRankCheck>(graph, options, i));
  }
  for (const auto& check : checks) {
    if (setting.watched) check->watch();
    check->algorithm().start();
  }
  return checks;
}

void play(const Story& story, const Setting& setting) {
  const std::vector<Step>& steps = story.steps();
  // Without its edges a graph cannot be gone over again.
  const bool interrupted = setting.interrupted && story.options().keep_edges;
  Graph graph(story.options());
  GraphCheck graph_check(graph, story.names());
  Checks checks = interrupted ? Checks() : start_algorithms(graph, story, setting);
  for (const auto& check : checks) check->expect_step(steps.front(), graph_check);

  for (std::size_t batch = 1; batch < steps.size() && batch <= setting.batches; ++batch) {
    SCOPED_TRACE(fmt::format("batch {}, of {} rows", batch, steps[batch].rows.size()));
    stage(graph, steps[batch].rows, setting.in_pieces);
    const Delta& delta = graph.commit();
    graph_check.expect_step(steps[batch - 1], steps[batch], delta);
    if (testing::Test::HasFailure()) return;

    for (const auto& check : checks) {
      if (interrupted && batch % 5 == 4) {
        check->algorithm().recompute();
      } else {
        check->algorithm().update(delta);
      }
    }
    if (checks.empty()) checks = start_algorithms(graph, story, setting);
    for (const auto& check : checks) check->expect_step(steps[batch], graph_check);
    if (testing::Test::HasFailure()) return;
  }
}

}  // namespace

void replay(const Story& story, Setting setting) {
  if (testing::Test::HasFailure()) return;
#ifdef __SANITIZE_THREAD__
  // This sanitizer makes the kernels a hundred times slower, so it gets the replays in which threads meet
  // most. It sees a race whether or not that does harm, so it needs few repeats.
  if (setting.threads == 1 || (setting.threads == 2) != setting.split_small_loops) return;
  setting.batches = std::min<std::size_t>(setting.batches, setting.threads == 2 ? 12 : 3);
#endif
  SCOPED_TRACE(describe(setting));
  configure_runtime({.threads = setting.threads, .split_small_loops = setting.split_small_loops});
  EXPECT_NO_THROW(play(story, setting));
  configure_runtime({});
}

void replay_every_way(const Story& story) {
  constexpr Direction kPush = Direction::kPush;
  constexpr Direction kPull = Direction::kPull;
  // Waking more threads than there are cores, for every tiny loop, is slow: those replays stop early.
  for (const Setting& setting : std::initializer_list<Setting>{
           {.threads = 1},
           {.threads = 1, .direction = kPush, .watched = false},
           {.threads = 1, .split_small_loops = true, .direction = kPull, .in_pieces = true},
           {.threads = 2, .direction = kPull, .interrupted = true},
           {.threads = 2, .split_small_loops = true, .in_pieces = true, .interrupted = true},
           {.threads = 2, .split_small_loops = true, .direction = kPush},
           {.threads = 7, .in_pieces = true, .watched = false},
           {.threads = 7, .split_small_loops = true, .direction = kPush, .batches = 4},
           {.threads = 7, .split_small_loops = true, .direction = kPull, .batches = 4},
           {.threads = 64, .batches = 2},
           {.threads = 64, .split_small_loops = true, .batches = 2}}) {
    replay(story, setting);
  }
}

}  // namespace freshet::test
