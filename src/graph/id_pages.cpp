#include "graph/id_pages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "freshet/base/error.hpp"
#include "freshet/runtime/groups.hpp"

namespace freshet {

void IdPages::open(std::span<const std::uint32_t> ids, std::uint64_t in_use, std::span<const RowSlice> rows) {
  const std::uint64_t largest = *std::max_element(ids.begin(), ids.end());
  // A survey comes first where it may be needed, so that one batch's pages are numbered in order of id.
  if (largest >= reach_ || open_pages_ + ids.size() > budget(in_use)) {
    if (const std::optional<DensitySurvey::Grant> grant = survey_.examine(rows, *this)) {
      granted_pages_ = std::max(granted_pages_, open_pages_ + grant->pages);
      reach_ = std::max(reach_, 2 * grant->largest_id);
    }
  }

  Buffer<std::uint32_t> ranges;
  const std::size_t allowed = budget(in_use);
  for (const std::uint32_t id : ids) {
    if (open_pages_ + ranges.size() >= allowed) break;
    if (id >= reach_ || vertex(id) != kNoVertex) continue;
    page_end_.grow(id / kPageSize + 1);
    page_end_[id / kPageSize] = kPageSize;  // any page will do to mark it as taken
    ranges.push_back(id / kPageSize);
  }
  parallel_sort(ranges);
  for (const std::uint32_t range : ranges) page_end_[range] = take_page(range) + kPageSize;
  open_pages_ += ranges.size();
  reach_ = std::max(reach_, 2 * std::uint64_t{kPageSize} * page_end_.size());
}

void IdPages::close(Vertex v) {
  Vertex& end = page_end_[range_[v / kPageSize]];
  if (end == 0) return;
  free_pages_.push_back(end - kPageSize);
  end = 0;
  --open_pages_;
}

void IdPages::take_shared(std::size_t count, Buffer<Vertex>& numbers) {
  for (; count > 0 && !free_numbers_.empty(); --count) {
    numbers.push_back(free_numbers_.back());
    free_numbers_.pop_back();
  }
  while (count > 0) {
    const Vertex first = take_page(kShared);
    const auto used = static_cast<Vertex>(std::min<std::size_t>(count, kPageSize));
    for (Vertex i = 0; i < used; ++i) numbers.push_back(first + i);
    for (Vertex i = kPageSize; i-- > used;) free_numbers_.push_back(first + i);
    count -= used;
  }
}

Vertex IdPages::take_page(std::uint32_t range) {
  Vertex first = bound();
  if (!free_pages_.empty()) {
    first = free_pages_.back();
    free_pages_.pop_back();
  } else if (first == kMaxVertices) {
    throw Error(
        fmt::format("the graph needs more than {} vertices, which is the limit; split it", kMaxVertices));
  }
  range_.grow(first / kPageSize + 1);
  range_[first / kPageSize] = range;
  return first;
}

}  // namespace freshet
