#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "support/story.hpp"

namespace freshet::test {

enum class Topology : std::uint8_t {
  /// So sparse that components split and merge all the time.
  kRandom,
  /// Eight edges a node.
  kCrowded,
  kLattice,
  kPath,
  /// Node 0 is joined to every other, in both directions.
  kStar,
  /// Three nodes have most edges, and many parallel ones.
  kHubs,
};

enum class Weights : std::uint8_t {
  kNone,
  /// 0, 1, 2, 3 or none given, so that copies often tie.
  kFew,
  /// Zero, and from 1e-100 to 1e100.
  kWide,
};

/// Makes seeded batches for a story. Besides adding and deleting the topology's edges, they hold copies,
/// reversed edges, loops, deletions of what is absent, and vertices that are declared and removed, as far as
/// the story's graph allows.
class RandomStream {
 public:
  RandomStream(Story& story, Topology topology, Weights weights, std::uint64_t seed);

  /// Adds this share of the topology's absent edges, in one batch.
  RandomStream& load(double share);
  /// Adds `batches` batches of `rows` mixed rows.
  RandomStream& churn(std::size_t batches, std::size_t rows);
  /// Removes every edge in one batch and the remaining vertices in the next, and brings the edges back in a
  /// third.
  RandomStream& delete_and_restore();
  /// All of these, with batches from one row to the whole graph.
  RandomStream& tour();

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  Node any_node() { return static_cast<Node>(below(story_.names().size())); }
  Weight any_weight();
  void lay_out(Topology topology);
  Change take(std::vector<Change>& pool);
  Change insertion();
  Change deletion();
  void append_rows(Batch& batch);

  Story& story_;
  Weights weights_;
  /// The standard fixes this engine's output, but not that of its distributions, so none is used.
  std::mt19937_64 random_;
  /// The insertions that are roughly in force, and those that are not. The oracle knows exactly.
  std::vector<Change> present_;
  std::vector<Change> absent_;
};

}  // namespace freshet::test
