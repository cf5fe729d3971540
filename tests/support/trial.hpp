#pragma once

// Holds any described algorithm to its reference, in every way of running it.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/runtime/runtime.hpp"
#include "freshet/stream/results.hpp"
#include "support/streams.hpp"

namespace freshet::test {

/// Sets the team of threads for as long as it lasts. Several threads split even tiny loops.
class Team {
 public:
  explicit Team(unsigned threads) {
    configure_runtime({.threads = threads, .split_small_loops = threads > 1});
  }
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() { configure_runtime({}); }
};

struct Trial {
  unsigned threads = 1;
  bool recompute = false;
  /// Also checks that the changes at threshold 0 add up to the table.
  bool watched = true;
  /// Has the algorithm recompute now and then, and go on from there.
  bool interrupted = false;
};

/// `arguments` in each direction and, if the algorithm keeps a history, with each way to cut that.
std::vector<Arguments> every_tuning(const Description& description, const Arguments& arguments);

/// Has the algorithm follow `story` once for each of `tunings`, and checks them all against the reference
/// of the first after every batch. It stops at the first batch that fails.
void expect_conformance(const Story& story, const Description& description,
                        const std::vector<Arguments>& tunings, Trial trial = {});

/// A seeded random stream, and its name for a failure's message.
struct Tale {
  std::string name;
  Story story;
};

/// Streams on a hundred vertices or so, in every topology, naming and kind of graph. Nodes 0 to 2 leave and
/// return in each that deletes.
const std::vector<Tale>& short_tales();
/// Streams on enough vertices for threads to divide them, and for layers to be pruned.
const std::vector<Tale>& long_tales();

/// Null if there is none.
const Parameter* find_parameter(const Description& description, std::string_view name);
bool keeps_history(const Description& description, const Arguments& arguments);

/// A figure that counts something, of the first algorithm in `results`.
std::uint64_t figure(const Results& results, std::string_view name);

/// The folder of public graphs, or nothing if FRESHET_TEST_DATA is not set.
std::string data_folder();

}  // namespace freshet::test
