#pragma once

#include <cstddef>
#include <limits>

#include "freshet/traverse/direction.hpp"
#include "support/story.hpp"

namespace freshet::test {

/// One way to run a story. None of it may change an answer.
struct Setting {
  unsigned threads = 1;
  bool split_small_loops = false;
  Direction direction = Direction::kAuto;
  /// Stages each batch in several calls of several slices.
  bool in_pieces = false;
  /// Asks the algorithms which vertices they touch.
  bool watched = true;
  /// Starts the algorithms after the first batch, and later has them recompute in place of some updates.
  bool interrupted = false;
  /// Stops after this many batches.
  std::size_t batches = std::numeric_limits<std::size_t>::max();
};

/// Runs `story` through a `Graph`, a `Wcc` and its `PageRank`s, and checks all of them after every batch.
/// It stops at the first batch that fails.
void replay(const Story& story, Setting setting);

/// Replays `story` at 1, 2, 7 and 64 threads, with loops split and whole, and in each direction.
void replay_every_way(const Story& story);

}  // namespace freshet::test
