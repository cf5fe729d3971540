#include "io/marks.hpp"

#include <array>
#include <bit>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/marks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freshet::io::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each mark among 64 bytes.
HWY_INLINE std::uint64_t mark_bits(const std::uint8_t* bytes, std::uint8_t separator) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < 64; i += hn::Lanes(tag)) {
    const auto vector = hn::LoadU(tag, bytes + i);
    const auto control = hn::Eq(hn::And(vector, hn::Set(tag, 0xE0)), hn::Zero(tag));
    const auto special = hn::Or(hn::Eq(vector, hn::Set(tag, separator)), hn::Eq(vector, hn::Set(tag, '"')));
    std::array<std::uint8_t, 8> stored{};
    hn::StoreMaskBits(tag, hn::Or(control, special), stored.data());
    bits |= std::bit_cast<std::uint64_t>(stored) << i;
  }
  return bits;
}

std::size_t scan(const char* text, std::size_t size, char separator, std::uint32_t* ends) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text);
  std::size_t count = 0;
  for (std::uint32_t offset = 0; offset < size; offset += 64) {
    std::uint64_t bits = mark_bits(bytes + offset, static_cast<std::uint8_t>(separator));
    if (size - offset < 64) bits &= (std::uint64_t{1} << (size - offset)) - 1;
    std::uint32_t* out = ends + count;
    count += hwy::PopCount(bits);
    // Writing past the last mark is cheaper than a mispredicted branch for each word.
    do {
      for (int i = 0; i < 6; ++i, bits &= bits - 1)
        *out++ = offset + 1 + static_cast<std::uint32_t>(std::countr_zero(bits));
    } while (bits != 0);
  }
  return count;
}

}  // namespace freshet::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freshet::io {

HWY_EXPORT(scan);

std::size_t find_marks(const char* text, std::size_t size, char separator, std::uint32_t* ends) {
  return HWY_DYNAMIC_DISPATCH(scan)(text, size, separator, ends);
}

}  // namespace freshet::io
#endif
