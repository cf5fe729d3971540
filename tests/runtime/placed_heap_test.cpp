#include "freshet/runtime/placed_heap.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace freshet {
namespace {

TEST(PlacedHeap, ArraysThatKeepGrowingNeitherOverlapNorStrandMemory) {
  PlacedHeap heap(0);
  std::mt19937 random(1);
  std::vector<std::pmr::vector<std::size_t>> arrays;
  for (int i = 0; i < 2000; ++i) arrays.emplace_back(&heap);
  for (int step = 0; step < 40000; ++step) {
    const std::size_t i = random() % arrays.size();
    ASSERT_EQ(std::count(arrays[i].begin(), arrays[i].end(), i), arrays[i].size());
    std::pmr::vector<std::size_t>(arrays[i].size() + 1 + random() % 500, i, &heap).swap(arrays[i]);
  }
  std::size_t used = 0;
  for (const auto& array : arrays) used += array.size() * sizeof(std::size_t);
  EXPECT_LT(heap.reserved(), 2 * used);
  arrays.clear();
  EXPECT_EQ(heap.reserved(), 0);
}

}  // namespace
}  // namespace freshet
