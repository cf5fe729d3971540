#include "freshet/engine/history/timeline.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace freshet::history {
namespace {

/// A timeline, and a plain matrix that goes through the same changes.
class TimelineTest : public testing::TestWithParam<std::uint64_t> {
 protected:
  TimelineTest() { timeline_.grow(bound_); }

  std::size_t below(std::size_t bound) { return random_() % bound; }

  void push() {
    matrix_.push_back(matrix_.empty() ? std::vector<int>(bound_) : matrix_.back());
    if (below(2) == 0) return timeline_.push_copy();
    for (std::size_t i = below(2) * bound_ + 9; i > 0; --i) matrix_.back()[below(bound_)] = any_value();
    std::ranges::copy(matrix_.back(), timeline_.push_flat());
  }

  void erase(std::size_t begin, std::size_t end) {
    if (end < matrix_.size()) timeline_.flatten(end);
    timeline_.erase(begin, end);
    matrix_.erase(matrix_.begin() + std::ptrdiff_t(begin), matrix_.begin() + std::ptrdiff_t(end));
  }

  void change() {
    const std::size_t lot = below(12);
    if (matrix_.empty() || lot < 2) return push();
    const std::size_t layer = below(matrix_.size());
    if (lot == 2) return erase(layer, layer + 1 + below(std::min<std::size_t>(3, matrix_.size() - layer)));
    if (lot == 3) return void(timeline_.flatten(layer));
    if (lot == 4) return timeline_.unprune_if_full(layer);
    if (lot < 7) return timeline_.prune_if_settled(layer);
    if (lot == 7) {
      timeline_.grow(bound_ += 64);
      for (std::vector<int>& row : matrix_) row.resize(bound_);
      return timeline_.shrink();
    }
    for (int i = 0; i < 30; ++i) {
      const auto v = static_cast<Vertex>(below(i % 2 == 0 ? 20 : bound_));
      const int value = any_value();
      if (lot == 8) {
        timeline_.fill(v, value);
        for (std::vector<int>& row : matrix_) row[v] = value;
      } else {
        timeline_.set(layer, v, matrix_[layer][v] = value);
      }
    }
  }

  /// Also that a pruned layer takes room only for what differs.
  void expect_equal() const {
    ASSERT_EQ(timeline_.size(), matrix_.size());
    std::size_t stored = 0;
    for (std::size_t i = 0; i < matrix_.size(); ++i) {
      std::vector<int> row;
      Buffer<Vertex> differing;
      for (Vertex v = 0; v < bound_; ++v) {
        row.push_back(timeline_.get(i, v));
        if (matrix_[i][v] != (i == 0 ? 0 : matrix_[i - 1][v])) differing.push_back(v);
      }
      ASSERT_EQ(row, matrix_[i]) << "layer " << i;
      Buffer<Vertex> listed;
      timeline_.list_differences(i, listed);
      std::ranges::sort(listed);
      ASSERT_EQ(listed, differing) << "layer " << i;
      stored += timeline_.is_flat(i) ? bound_ : differing.size();
    }
    ASSERT_EQ(timeline_.bytes(), stored * sizeof(int));
  }

 private:
  int any_value() { return static_cast<int>(below(3)); }

  std::mt19937_64 random_{GetParam()};
  Vertex bound_ = 64;
  Timeline<int> timeline_;
  std::vector<std::vector<int>> matrix_;
};

INSTANTIATE_TEST_SUITE_P(Seed, TimelineTest, testing::Values(1, 2, 3), testing::PrintToStringParamName());

TEST_P(TimelineTest, BehavesLikeAPlainMatrix) {
  for (int step = 0; step < 400; ++step) {
    change();
    ASSERT_NO_FATAL_FAILURE(expect_equal()) << "step " << step;
  }
}

}  // namespace
}  // namespace freshet::history
