#pragma once

// What algorithms that go in rounds have in common: their options, and how those are described.

#include <cstdint>
#include <limits>
#include <optional>

#include "freshet/engine/parameters.hpp"
#include "freshet/traverse/direction.hpp"

namespace freshet {

/// Round 0 gives the initial values.
using Round = std::uint32_t;
/// As a number of rounds: until no value changes.
inline constexpr Round kUntilSettled = std::numeric_limits<Round>::max() - 1;
/// The most iterations that an algorithm's parameter allows.
inline constexpr Round kMaxIterations = 10'000;

struct HistoryOptions {
  /// The most rounds that are kept unless `history_rounds` says otherwise.
  static constexpr Round kUsualRounds = 32;

  /// How many rounds to keep; the later ones are computed again after each batch. By default, as many of
  /// the usual number as fit in a quarter of the machine's memory.
  std::optional<Round> history_rounds;
  /// A vertex passes on a real value only once it has moved by more than this share. 0 is exact.
  double epsilon = 0;
  /// `kPush` always refines, and `kPull` always computes every vertex.
  Direction direction = Direction::kAuto;
};

Parameter iterations_parameter(Round fallback);
Parameter history_rounds_parameter();
Parameter epsilon_parameter();

/// Throws unless `count` is from 1 to `kMaxIterations`.
void check_iterations(Round count);
/// For a reference that knows no bound on the effect of an epsilon: throws if there is one.
void require_exact(const Arguments& arguments);

Round iterations(const Arguments& arguments);
HistoryOptions history_options(const Arguments& arguments, bool with_epsilon = true);

inline constexpr const char* kFollowsByHistory =
    "Refines each round's stored totals, from the changed edges outwards.";
inline constexpr const char* kFollowsByTrimming =
    "Trims the values that depended on a deleted edge, and spreads better ones.";
inline constexpr const char* kFollowsByRecomputing =
    "Is recomputed after every batch, since its vertices depend on more than their neighbours.";

}  // namespace freshet
