#pragma once

#include <cstddef>
#include <map>
#include <memory_resource>
#include <mutex>
#include <set>
#include <utility>

namespace freshet {

/// Memory on huge pages of one NUMA node, for arrays of many kilobytes that are read at random and replaced
/// now and then. General allocators round such sizes up by a tenth, and split their huge pages when they
/// give memory back. This one takes the best fit, joins free neighbours, and returns only whole segments.
class PlacedHeap final : public std::pmr::memory_resource {
 public:
  explicit PlacedHeap(unsigned node) : node_(node) {}
  PlacedHeap(const PlacedHeap&) = delete;
  PlacedHeap& operator=(const PlacedHeap&) = delete;
  ~PlacedHeap() override;

  /// The address space that it holds.
  std::size_t reserved() const { return reserved_; }

 private:
  using Extents = std::map<std::byte*, std::size_t>;

  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  void add_segment(std::size_t bytes);
  void add_free(std::byte* start, std::size_t bytes);
  void remove_free(Extents::iterator extent);

  unsigned node_;
  std::mutex lock_;
  Extents segments_;
  Extents free_;
  std::set<std::pair<std::size_t, std::byte*>> free_by_size_;
  std::size_t reserved_ = 0;
};

}  // namespace freshet
