#include "io/scan.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "io/digits.hpp"
#include "io/text.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freshet::io::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The bytes among 64 for which `test(vector)` holds.
template <class Test>
HWY_INLINE std::uint64_t bits_where(const std::uint8_t* bytes, const Test& test) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < 64; i += hn::Lanes(tag)) {
    std::array<std::uint8_t, 8> stored{};
    hn::StoreMaskBits(tag, test(tag, hn::LoadU(tag, bytes + i)), stored.data());
    bits |= std::bit_cast<std::uint64_t>(stored) << i;
  }
  return bits;
}

/// Each bit becomes the parity of itself and all below it.
HWY_INLINE std::uint64_t running_parity(std::uint64_t bits) {
  for (unsigned shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

std::size_t scan(const char* text, std::size_t size, char separator, std::uint32_t* starts) {
  constexpr std::uint64_t kTopBit = std::uint64_t{1} << 63;
  const auto is_control = [](auto tag, auto vector)
                              HWY_ATTR { return hn::Eq(hn::And(vector, hn::Set(tag, 0xE0)), hn::Zero(tag)); };
  const auto is_mark = [&](auto tag, auto vector) HWY_ATTR {
    return hn::Or(is_control(tag, vector),
                  hn::Eq(vector, hn::Set(tag, static_cast<std::uint8_t>(separator))));
  };
  const auto is_quote = [](auto tag, auto vector) HWY_ATTR { return hn::Eq(vector, hn::Set(tag, '"')); };

  std::size_t count = 0;
  // Of the byte before these 64: whether it is a mark, within quotes, or the closing one.
  std::uint64_t after_mark = 1;
  std::uint64_t within = 0;
  std::uint64_t after_closing = 0;
  for (std::uint32_t offset = 0; offset < size; offset += 64) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text) + offset;
    const std::uint64_t wanted =
        size - offset < 64 ? (std::uint64_t{1} << (size - offset)) - 1 : ~std::uint64_t{0};
    std::uint64_t bits = bits_where(bytes, is_mark) & wanted;
    if (const std::uint64_t quotes = bits_where(bytes, is_quote) & wanted;
        (quotes | within | after_closing) != 0) {
      const std::uint64_t inside = running_parity(quotes) ^ (0 - within);
      const std::uint64_t closing = quotes & ~inside;
      bits &= ~inside;
      const std::uint64_t odd = (quotes & inside & ~(bits << 1 | after_mark)) |
                                ((closing << 1 | after_closing) & ~bits) |
                                (bits_where(bytes, is_control) & inside);
      if ((odd & wanted) != 0) {
        bits &= (odd & (0 - odd)) - 1;
        size = 0;
      }
      within = inside >> 63;
      after_closing = closing >> 63;
    }
    after_mark = bits >> 63;
    std::uint32_t* out = starts + count;
    count += hwy::PopCount(bits);
    // Writing past the last mark is cheaper than a mispredicted branch for each word.
    do {
      for (int i = 0; i < 5; ++i, bits &= bits - 1)
        *out++ = offset + 1 + static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | kTopBit));
    } while (bits != 0);
  }
  while (count > 0 && !is_line_end(text[starts[count - 1] - 1])) --count;
  return count;
}

#if HWY_TARGET == HWY_SCALAR
bool convert_short(CellColumn /*cells*/, std::size_t /*count*/, std::uint64_t* /*words*/) { return false; }
bool convert_long(CellColumn /*cells*/, std::size_t /*count*/, std::uint64_t* /*words*/, IdType* /*types*/) {
  return false;
}
#else
using Words = hn::CappedTag<std::uint64_t, 4>;

/// The number in each lane's eight `digits`, which are bytes from 0 to 9. Any other byte sets a bit in
/// `faults`.
HWY_INLINE hn::Vec<Words> lane_values(hn::Vec<Words> digits, hn::Vec<Words>& faults) {
  const Words tag;
  const hn::Repartition<std::uint16_t, Words> pairs;
  const hn::Repartition<std::uint32_t, Words> quads;
  const auto above_nine = hn::Or(hn::Add(digits, hn::Set(tag, kEachByte * (0x80 - 10))), digits);
  faults = hn::Or(faults, hn::And(above_nine, hn::Set(tag, kEachByte * 0x80)));
  const auto twos = hn::ShiftRight<8>(hn::Mul(hn::BitCast(pairs, digits), hn::Set(pairs, 10 << 8 | 1)));
  const auto fours = hn::ShiftRight<16>(hn::Mul(hn::BitCast(quads, twos), hn::Set(quads, 100 << 16 | 1)));
  return hn::Add(hn::MulEven(fours, hn::Set(quads, 10000)), hn::ShiftRight<32>(hn::BitCast(tag, fours)));
}

/// Unsigned integers of up to eight digits: a cell in each lane.
bool convert_short(CellColumn cells, std::size_t count, std::uint64_t* words) {
  std::array<std::uint64_t, kMaxRunRows> bytes;
  std::array<std::uint64_t, kMaxRunRows> lengths;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view cell = cells[i];
    lengths[i] = cell.size();
    bytes[i] = load_word(cell.data());
  }

  const Words tag;
  auto faults = hn::Zero(tag);
  for (std::size_t next = 0; next < count; next += hn::Lanes(tag)) {
    const std::size_t i = std::min(next, count - hn::Lanes(tag));  // the last vector overlaps the one before
    const auto more_digits = hn::Sub(hn::LoadU(tag, lengths.data() + i), hn::Set(tag, 1));
    const auto word = hn::Xor(hn::LoadU(tag, bytes.data() + i), hn::Set(tag, kEachByte * '0'));
    const auto starts_with_zero = hn::Eq(hn::And(word, hn::Set(tag, 0xFF)), hn::Zero(tag));
    faults = hn::Or(faults, hn::IfThenElse(starts_with_zero, more_digits, hn::ShiftRight<3>(more_digits)));
    const auto digits = hn::Shl(word, hn::ShiftLeft<3>(hn::AndNot(more_digits, hn::Set(tag, 7))));
    hn::StoreU(lane_values(digits, faults), tag, words + i);
  }
  return hn::AllTrue(tag, hn::Eq(faults, hn::Zero(tag)));
}

/// Integers of any length and sign: the 32 bytes that end with a cell give four groups of eight digits.
bool convert_long(CellColumn cells, std::size_t count, std::uint64_t* words, IdType* types) {
  constexpr std::size_t kGroups = kLookBehind / 8;
  constexpr std::uint64_t kAll = ~std::uint64_t{0};
  // From byte `n` on, this is a mask for the last `n` of 32 bytes.
  static constexpr std::array<std::uint64_t, 2 * kGroups> kLastBytes{0, 0, 0, 0, kAll, kAll, kAll, kAll};
  const Words tag;
  const hn::Repartition<std::uint8_t, Words> byte_tag;
  const auto load = [&](const void* base, std::size_t offset) HWY_ATTR {
    return hn::BitCast(tag, hn::LoadU(byte_tag, static_cast<const std::uint8_t*>(base) + offset));
  };

  std::array<std::array<std::uint64_t, kGroups>, kMaxRunRows> groups;
  auto faults = hn::Zero(tag);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view cell = cells[i];
    const std::size_t minus = *cell.data() == '-' ? 1 : 0;
    const std::size_t length = cell.size() - minus;
    if (length - 1 >= kMaxDigits || (cell[minus] == '0' && cell.size() > 1)) return false;
    types[i] = minus == 0 ? IdType::kUnsigned : IdType::kNegative;
    for (std::size_t group = 0; group < kGroups; group += hn::Lanes(tag)) {
      const auto word =
          hn::Xor(load(cell.data() + cell.size() - kLookBehind, 8 * group), hn::Set(tag, kEachByte * '0'));
      const auto digits = hn::And(word, load(kLastBytes.data(), length + 8 * group));
      hn::StoreU(lane_values(digits, faults), tag, groups[i].data() + group);
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t value = 0;
    if (!join_digits(groups[i][1] * kEightDigits + groups[i][2], groups[i][3], value) ||
        !apply_sign(value, types[i] == IdType::kNegative ? 1 : 0, words[i]))
      return false;
  }
  return hn::AllTrue(tag, hn::Eq(faults, hn::Zero(tag)));
}
#endif

}  // namespace freshet::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freshet::io {

HWY_EXPORT(scan);
HWY_EXPORT(convert_short);
HWY_EXPORT(convert_long);

bool convert_integers(CellColumn cells, std::size_t count, std::uint64_t* words, IdType* types) {
  constexpr std::size_t kFewestCells = 8;  // fewer do not repay the call
  if (count < kFewestCells || *cells[0].data() > '9') return false;
  if (cells[0].size() > 8 || !HWY_DYNAMIC_DISPATCH(convert_short)(cells, count, words))
    return HWY_DYNAMIC_DISPATCH(convert_long)(cells, count, words, types);
  std::fill_n(types, count, IdType::kUnsigned);
  return true;
}

std::size_t find_marks(const char* text, std::size_t size, char separator, std::uint32_t* starts) {
  return HWY_DYNAMIC_DISPATCH(scan)(text, size, separator, starts);
}

}  // namespace freshet::io
#endif
