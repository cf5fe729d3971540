#pragma once

namespace freshet {

/// Starts fetching `address` into the cache.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches to have no effect, and drops the calls to it.
  asm volatile("");
}

}  // namespace freshet
