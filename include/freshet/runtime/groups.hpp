#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "freshet/base/buffer.hpp"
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

    // Bounds the table of cursors, which one thread sums, by a small share of the items.
    const std::size_t grain = std::max({kHeavyGrain, groups * 32, count / 1024});
    const std::size_t size = task_size(grain);
    const std::size_t tasks = divide_up(count, size);
    const std::size_t stride = groups + kCursorsPerLine;
    cursors_.assign(tasks * stride, 0);
    parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
      std::size_t* counts = &cursors_[begin / size * stride];
      for (std::size_t i = begin; i < end; ++i) ++counts[group_of(i)];
    });
    std::size_t total = 0;
    for (std::size_t group = 0; group < groups; ++group) {
      starts_[group] = total;
      for (std::size_t task = 0; task < tasks; ++task)
        total += std::exchange(cursors_[task * stride + group], total);
    }
    parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
      std::size_t* cursors = &cursors_[begin / size * stride];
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

  Buffer<T> items_;
  std::vector<std::size_t> starts_{0};
  std::vector<std::size_t> cursors_;
};

/// Calls `visit(v)` for each of `vertices`, on the one thread that has its block.
template <class Visit>
void for_each_owned(std::span<const Vertex> vertices, const Visit& visit) {
  const Owners owners(vertices.size());
  if (owners.size() == 1) return void(std::for_each(vertices.begin(), vertices.end(), visit));
  Groups<Vertex> by_owner;
  by_owner.assign(
      vertices.size(), owners.size(), [&](std::size_t i) { return vertices[i]; },
      [&](std::size_t i) { return owners(vertices[i]); });
  owners.run(
      [&](std::size_t group) { std::for_each(by_owner[group].begin(), by_owner[group].end(), visit); });
}

/// Sorts `items` by sample sort: sampled splitters make groups, which are sorted side by side.
template <class Items, class Less = std::less<>>
void parallel_sort(Items&& items, const Less& less = {}) {
  using T = std::ranges::range_value_t<Items>;
  constexpr std::size_t kSamplesPerGroup = 8;
  const std::size_t groups =
      std::bit_floor(std::min<std::size_t>(items.size() / task_size(kLightGrain), 1024));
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
