#pragma once

// Decimal digits, eight at a time in one 64-bit word. Eight bytes must be readable at each digit.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace freshet::io {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::uint64_t kEachByte = 0x0101010101010101;
inline constexpr std::uint64_t kEightDigits = 100'000'000;
inline constexpr std::size_t kMaxDigits = 20;

inline std::uint64_t load_word(const char* text) {
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return word;
}

/// The value of the first 1 to 8 bytes of `word`. Sets a bit in `faults` unless all are digits.
[[gnu::always_inline]] inline std::uint64_t eight_digits(std::uint64_t word, std::uint64_t count,
                                                         std::uint64_t& faults) {
  word = (word ^ kEachByte * '0') << (64 - 8 * count);
  faults |= ((word + kEachByte * (0x80 - 10)) | word) & kEachByte * 0x80;
  // Neighbours are joined into numbers of two, four and eight digits.
  word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
  word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
  return (word * (std::uint64_t{10000} << 32 | 1)) >> 32;
}

/// Appends the eight digits of `low` to `high`, unless that overflows.
inline bool join_digits(std::uint64_t high, std::uint64_t low, std::uint64_t& value) {
  return !__builtin_mul_overflow(high, kEightDigits, &value) && !__builtin_add_overflow(value, low, &value);
}

/// Negates `value` if `minus` is 1, unless that gives -0 or less than -2^63. No branch depends on the sign,
/// which is as good as random.
inline bool apply_sign(std::uint64_t value, std::uint64_t minus, std::uint64_t& word) {
  word = (value ^ (0 - minus)) + minus;
  return ((value - 1) >> 63 & minus) == 0;
}

/// Whether the `count` bytes at `text` are a number below 2^64 without a sign or a leading zero.
[[gnu::always_inline]] inline bool to_unsigned(const char* text, std::size_t count, std::uint64_t& value) {
  std::uint64_t faults = 0;
  if (count - 1 < 8) {
    value = eight_digits(load_word(text), count, faults);
    return faults == 0 && (text[0] != '0' || count == 1);
  }
  if (count - 1 >= kMaxDigits || text[0] < '1' || text[0] > '9') return false;
  const std::uint64_t low = eight_digits(load_word(text + count - 8), 8, faults);
  const std::uint64_t high = count <= 16 ? eight_digits(load_word(text), count - 8, faults)
                                         : eight_digits(load_word(text), count - 16, faults) * kEightDigits +
                                               eight_digits(load_word(text + count - 16), 8, faults);
  return faults == 0 && join_digits(high, low, value);
}

}  // namespace freshet::io
