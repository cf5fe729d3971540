#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "freshet/base/rows.hpp"
#include "freshet/runtime/runtime.hpp"

namespace freshet {

/// A batch's rows cut into slices that are the size of a task.
class TaskSlices {
 public:
  /// Small enough to share a batch of a few thousand rows, whose ids may all miss the cache.
  static constexpr std::size_t kMaxRows = 2048;

  void assign(std::span<const RowSlice> rows) {
    slices_.clear();
    starts_.assign(1, 0);
    const std::size_t size = task_size(kMaxRows);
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
