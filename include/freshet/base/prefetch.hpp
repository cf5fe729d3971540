#pragma once

#include <cstddef>

namespace freshet {

/// Starts fetching `address` into the cache.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches to have no effect, and drops the calls to it.
  asm volatile("");
}

/// The same for every line of `value`.
template <class T>
void prefetch_whole(const T& value) {
  constexpr std::size_t kLine = 64;
  const auto* bytes = reinterpret_cast<const char*>(&value);
  for (std::size_t offset = 0; offset < sizeof(T); offset += kLine) prefetch(bytes + offset);
  // In an array, such a value may straddle two lines.
  if (kLine % sizeof(T) != 0 && sizeof(T) % kLine != 0) prefetch(bytes + sizeof(T) - 1);
}

}  // namespace freshet
