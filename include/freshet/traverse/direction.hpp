#pragma once

#include <cstdint>

namespace freshet {

/// How a step gets from a frontier to its neighbours. The result is the same either way.
enum class Direction : std::uint8_t {
  /// Whichever is cheaper for this frontier.
  kAuto,
  /// The frontier's vertices go through their edges.
  kPush,
  /// All vertices look for edges from the frontier.
  kPull,
};

}  // namespace freshet
