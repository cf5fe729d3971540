#pragma once

#include <algorithm>
#include <cstddef>

namespace freshet {

/// How many items a prefetch runs ahead: enough to keep all of a core's miss buffers busy.
inline constexpr std::size_t kPrefetchDistance = 96;

/// Calls `body(i)` for each `i` in `[begin, end)`, and `ahead(i)` well before it, to prefetch.
template <class Ahead, class Body>
void pipeline(std::size_t begin, std::size_t end, const Ahead& ahead, const Body& body) {
  for (std::size_t i = begin; i < std::min(end, begin + kPrefetchDistance); ++i) ahead(i);
  for (std::size_t i = begin; i < end; ++i) {
    if (i + kPrefetchDistance < end) ahead(i + kPrefetchDistance);
    body(i);
  }
}

/// The same for two misses in a row: `second(i)` may read what `first(i)` prefetched.
template <class First, class Second, class Body>
void pipeline(std::size_t begin, std::size_t end, const First& first, const Second& second,
              const Body& body) {
  for (std::size_t i = begin; i < std::min(end, begin + kPrefetchDistance); ++i) first(i);
  const auto ahead = [&](std::size_t i) {
    if (i + kPrefetchDistance < end) first(i + kPrefetchDistance);
    second(i);
  };
  pipeline(begin, end, ahead, body);
}

}  // namespace freshet
