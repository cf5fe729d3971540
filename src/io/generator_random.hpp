#pragma once

#include <bit>
#include <cstdint>

namespace freshet::generator {

/// SplitMix64's finaliser: a bijection under which neighbouring values look unrelated.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

/// The inverse of `scramble`, whose factors these undo modulo 2^64.
constexpr std::uint64_t unscramble(std::uint64_t x) {
  x = (x ^ x >> 31 ^ x >> 62) * 0x319642b2d24d8ec3;
  x = (x ^ x >> 27 ^ x >> 54) * 0x96de1b173f119089;
  return x ^ x >> 30 ^ x >> 60;
}
static_assert(unscramble(scramble(0xfedcba9876543210)) == 0xfedcba9876543210);

/// One of a seed's many streams of random numbers. Starting one costs nothing, so each draw has its own and
/// it does not matter which thread makes it.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : state_(scramble(scramble(seed + kStep) + stream)) {}

  std::uint64_t bits() { return scramble(state_ += kStep); }
  /// From 0 to just below 1.
  double unit() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  bool chance(double probability) { return unit() < probability; }
  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>(unit() * static_cast<double>(bound));
  }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;

  std::uint64_t state_;
};

/// A random order of the numbers below `size`, computed rather than stored.
class Permutation {
 public:
  Permutation(std::uint64_t size, std::uint64_t seed)
      : size_(size),
        mask_(std::bit_ceil(size) - 1),
        shift_(std::popcount(mask_) / 2 + 1),
        key_(scramble(~seed)) {}

  /// Each step permutes the next power of two, so walking on from `x` must come back below `size`.
  std::uint64_t operator()(std::uint64_t x) const {
    do {
      for (int round = 0; round < 3; ++round) {
        x = (x * 0xd1342543de82ef95 + std::rotr(key_, 21 * round)) & mask_;
        x ^= x >> shift_;
      }
    } while (x >= size_);
    return x;
  }

 private:
  std::uint64_t size_;
  std::uint64_t mask_;
  int shift_;
  std::uint64_t key_;
};

}  // namespace freshet::generator
