#include "graph/changes.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <vector>

namespace freshet {
namespace {

/// The changes whose edge may be both inserted and deleted: a byte for each hash value notes which kinds
/// occur.
Buffer<std::size_t> suspects(std::span<const Change> changes) {
  constexpr std::size_t kBytesPerChange = 16;  // lets one change in thirty through by chance
  constexpr std::uint8_t kBothKinds = 3;
  std::vector<std::uint8_t> kinds(std::bit_ceil(changes.size() * kBytesPerChange));
  const int shift = std::countl_zero(kinds.size() - 1);
  const auto kinds_of = [&](Change change) -> std::uint8_t& {
    return kinds[std::bit_cast<std::uint64_t>(change.edge()) * 0x9e3779b97f4a7c15U >> shift];
  };
  for (const Change change : changes) kinds_of(change) |= change.is_void() ? 0 : change.is_removal() ? 1 : 2;
  Buffer<std::size_t> found;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (kinds_of(changes[i]) == kBothKinds && !changes[i].is_void()) found.push_back(i);
  }
  return found;
}

}  // namespace

void cancel_pairs(ChangeSpan span) {
  const auto removals = static_cast<std::size_t>(std::count_if(
      span.changes.begin(), span.changes.end(), [](Change change) { return change.is_removal(); }));
  if (removals == 0 || removals == span.size()) return;

  Buffer<std::size_t> order = suspects(span.changes);
  const auto copy = [&](std::size_t i) {
    return std::pair(span.changes[i].edge(), span.weights.empty() ? 1 : span.weights[i]);
  };
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(copy(a), span.changes[a].is_removal()) <
           std::pair(copy(b), span.changes[b].is_removal());
  });
  // Equal copies now lie together, insertions first, so they pair off like brackets.
  Buffer<std::size_t> open;
  for (const std::size_t i : order) {
    if (!span.changes[i].is_removal()) {
      open.push_back(i);
    } else if (!open.empty() && copy(open.back()) == copy(i)) {
      span.changes[i].make_void();
      span.changes[open.back()].make_void();
      open.pop_back();
    }
  }
}

}  // namespace freshet
