#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <functional>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "freshet/base/buffer.hpp"
#include "freshet/base/function_ref.hpp"
#include "freshet/runtime/grain.hpp"
#include "freshet/runtime/ownership.hpp"
#include "freshet/runtime/parallel.hpp"

namespace freshet {

/// Items split into groups by a parallel counting sort. Keep one and refill it, to reuse its memory.
template <class T>
class Groups {
 public:
  /// Puts each `item(i)`, for `i` below `count`, into group `group_of(i)`, keeping their order.
  template <class Item, class GroupOf>
  void assign(std::size_t count, std::size_t groups, const Item& item, const GroupOf& group_of) {
    items_.clear();
    items_.resize(count);
    starts_.resize(groups + 1);
    starts_[groups] = count;
    if (groups == 1) return parallel_for(count, kLightGrain, [&](std::size_t i) { items_[i] = item(i); });

    // A task has a cursor for each group, so it needs several items for each.
    const std::size_t grain = std::max(
        {team_grain(count, std::max({kHeavyGrain, groups * 32, count / 1024})), kHeavyGrain / 4, groups * 8});
    const std::size_t size = task_size(grain);
    const std::size_t tasks = divide_up(count, size);
    const std::size_t stride = groups + kCursorsPerLine;
    cursors_.clear();
    cursors_.resize(tasks * stride);
    parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
      std::size_t* counts = &cursors_[begin / size * stride];
      std::fill_n(counts, groups, 0);
      for (std::size_t i = begin; i < end; ++i) ++counts[group_of(i)];
    });
    sum_counts(tasks, stride);
    parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
      std::size_t* cursors = &cursors_[begin / size * stride];
      std::transform(cursors, cursors + groups, starts_.begin(), cursors, std::plus<>());
      T* items = items_.data();
      for (std::size_t i = begin; i < end; ++i) items[cursors[group_of(i)]++] = item(i);
    });
  }

  std::size_t size() const { return starts_.size() - 1; }
  std::span<T> operator[](std::size_t group) {
    return {items_.data() + starts_[group], items_.data() + starts_[group + 1]};
  }
  /// All the items, group after group.
  Buffer<T>& items() { return items_; }

 private:
  static constexpr std::size_t kCursorsPerLine = 8;

  /// Turns each task's counts into its places within the groups, and finds where the groups start.
  void sum_counts(std::size_t tasks, std::size_t stride) {
    const std::size_t strip = tasks * size() <= kLightGrain ? size() : kCursorsPerLine;
    parallel_ranges(size(), strip, [&](std::size_t begin, std::size_t end) {
      for (std::size_t first = begin; first < end; first += kCursorsPerLine) {
        std::array<std::size_t, kCursorsPerLine> totals{};
        const std::size_t width = std::min(kCursorsPerLine, end - first);
        for (std::size_t task = 0; task < tasks; ++task) {
          std::size_t* counts = &cursors_[task * stride + first];
          for (std::size_t i = 0; i < width; ++i) totals[i] += std::exchange(counts[i], totals[i]);
        }
        std::copy_n(totals.begin(), width, &starts_[first]);
      }
    });
    std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), std::size_t{0});
  }

  Buffer<T> items_;
  std::vector<std::size_t> starts_{0};
  Buffer<std::size_t> cursors_;
};

/// Splits `vertices` into the groups of `owners`.
[[gnu::noinline]] inline void group_by_owner(std::span<const Vertex> vertices, const Owners& owners,
                                             Groups<Vertex>& groups) {
  groups.assign(
      vertices.size(), owners.size(), [&](std::size_t i) { return vertices[i]; },
      [&](std::size_t i) { return owners(vertices[i]); });
}

/// Calls `visit(share)` on shares that cover `vertices`, each on the one thread that has its blocks.
[[gnu::noinline]] inline void for_owned_shares(std::span<const Vertex> vertices,
                                               FunctionRef<void(std::span<const Vertex>)> visit) {
  const Owners owners(vertices.size());
  if (owners.size() == 1) return visit(vertices);
  Groups<Vertex> by_owner;
  group_by_owner(vertices, owners, by_owner);
  owners.run([&](std::size_t group) { visit(by_owner[group]); });
}

/// Calls `visit(v)` for each of `vertices`, on the one thread that has its block.
template <class Visit>
void for_each_owned(std::span<const Vertex> vertices, const Visit& visit) {
  if (vertices.empty()) return;
  for_owned_shares(vertices,
                   [&](std::span<const Vertex> share) { std::for_each(share.begin(), share.end(), visit); });
}

/// Sorts `items` by sample sort: sampled splitters make groups, which are sorted side by side.
template <class Items, class Less = std::less<>>
void parallel_sort(Items&& items, const Less& less = {}) {
  using T = std::ranges::range_value_t<Items>;
  constexpr std::size_t kSamplesPerGroup = 8;
  constexpr std::size_t kSortedPerGroup = kLightGrain / 4;
  const std::size_t groups =
      std::bit_floor(std::min<std::size_t>(items.size() / task_size(kSortedPerGroup), 1024));
  if (groups < 2) return std::sort(items.begin(), items.end(), less);
  std::vector<T> samples(groups * kSamplesPerGroup);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = items[i * items.size() / samples.size()];
  std::sort(samples.begin(), samples.end(), less);

  Buffer<std::uint16_t> group_of(items.size());
  parallel_for(items.size(), kLightGrain, [&](std::size_t i) {
    std::size_t group = 0;  // a binary search without branches, which could not be predicted
    for (std::size_t step = groups / 2; step > 0; step /= 2)
      group += step * static_cast<std::size_t>(!less(items[i], samples[(group + step) * kSamplesPerGroup]));
    group_of[i] = static_cast<std::uint16_t>(group);
  });
  Groups<T> split;
  split.assign(
      items.size(), groups, [&](std::size_t i) { return items[i]; },
      [&](std::size_t i) { return group_of[i]; });
  run_tasks(groups, [&](std::size_t group) {
    const std::span<T> mine = split[group];
    std::sort(mine.begin(), mine.end(), less);
    std::copy(mine.begin(), mine.end(), items.begin() + (mine.data() - split.items().data()));
  });
}

}  // namespace freshet
