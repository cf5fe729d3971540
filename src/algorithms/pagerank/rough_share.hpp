#pragma once

#include <bit>
#include <cstdint>

namespace freshet::pagerank {

/// The upper half of a `float`. A sweep's time goes into reading shares at random, so their size decides it.
enum class RoughShare : std::uint16_t {};

inline float widen(RoughShare share) { return std::bit_cast<float>(static_cast<std::uint32_t>(share) << 16); }
inline float widen(float share) { return share; }
inline double widen(double share) { return share; }
inline RoughShare narrow(float share) {
  return static_cast<RoughShare>((std::bit_cast<std::uint32_t>(share) + 0x8000) >> 16);
}
inline double narrow(double share) { return share; }

}  // namespace freshet::pagerank
