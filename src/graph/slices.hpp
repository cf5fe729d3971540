#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "freshet/base/rows.hpp"
#include "freshet/runtime/parallel.hpp"

namespace freshet {

/// A batch's rows cut into slices that are the size of a task.
class TaskSlices {
 public:
  static constexpr std::size_t kMaxRows = kHeavyGrain;

  void assign(std::span<const RowSlice> rows) {
    slices_.clear();
    starts_.assign(1, 0);
    std::size_t total = 0;
    for (const RowSlice& slice : rows) total += slice.size();
    const std::size_t size = task_size(batch_grain(total));
    for (const RowSlice& slice : rows) {
      for (std::size_t begin = slice.begin; begin < slice.end; begin += size) {
        slices_.push_back({slice.rows, begin, std::min(slice.end, begin + size)});
        starts_.push_back(starts_.back() + slices_.back().size());
      }
    }
  }

  std::size_t size() const { return slices_.size(); }
  const RowSlice& operator[](std::size_t task) const { return slices_[task]; }
  std::span<const RowSlice> all() const { return slices_; }
  /// The number of rows before those of `task`.
  std::size_t start(std::size_t task) const { return starts_[task]; }
  std::size_t rows() const { return starts_.back(); }

 private:
  std::vector<RowSlice> slices_;
  std::vector<std::size_t> starts_;
};

}  // namespace freshet
