#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "freshet/base/prefetch.hpp"
#include "freshet/runtime/ownership.hpp"

namespace freshet {

/// Zeroed memory that grows inside reserved address space. Pages cost nothing until they are touched.
class PlacedMemory {
 public:
  /// Stretches of `stripe_bytes` go to the NUMA nodes in turn, on huge pages. With 0, the memory is for
  /// data that is touched here and there, and gets neither.
  explicit PlacedMemory(std::size_t stripe_bytes) : stripe_bytes_(stripe_bytes) {}
  PlacedMemory(PlacedMemory&& other) noexcept : stripe_bytes_(other.stripe_bytes_) { swap(other); }
  PlacedMemory& operator=(PlacedMemory&& other) noexcept {
    swap(other);
    return *this;
  }
  ~PlacedMemory();

  void* data() const { return data_; }
  /// Makes at least `bytes` usable. The data moves only when it outgrows its reservation many times over.
  void grow(std::size_t bytes) {
    if (bytes > usable_) extend(bytes);
  }
  /// Has each huge page that starts in `[begin, end)`, which must hold zeros, cleared by one thread.
  void touch(std::size_t begin, std::size_t end);
  /// Gives the pages back, so that all reads as zero again.
  void zero();

 private:
  void extend(std::size_t bytes);
  void swap(PlacedMemory& other) noexcept;

  std::byte* data_ = nullptr;
  std::size_t usable_ = 0;
  std::size_t reserved_ = 0;
  std::size_t stripe_bytes_;
};

enum class Placement : bool {
  /// Indexed by vertex: each element lies on the node that owns its vertex. Elements under four bytes only
  /// alternate between the nodes, since their stripes would not fill a huge page.
  kByVertex,
  /// Mostly untouched.
  kSparse,
};

/// An array that only grows, with new elements all zero bits. Growing costs neither a copy nor a fill.
template <class T>
class PlacedArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  PlacedArray() : PlacedArray(Placement::kByVertex) {}
  explicit PlacedArray(Placement placement)
      : memory_(placement == Placement::kByVertex ? kStripeSize * std::max(sizeof(T), sizeof(Vertex)) : 0) {}
  PlacedArray(PlacedArray&& other) noexcept
      : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
  PlacedArray& operator=(PlacedArray&& other) noexcept {
    memory_ = std::move(other.memory_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~PlacedArray() = default;

  void grow(std::size_t size) {
    if (size <= size_) return;
    memory_.grow(size * sizeof(T));
    size_ = size;
  }
  /// The same for elements that are about to be written. Threads that ran into a new page together would
  /// each clear it.
  void grow_for_use(std::size_t size) {
    if (size <= size_) return;
    const std::size_t before = size_;
    grow(size);
    memory_.touch(before * sizeof(T), size * sizeof(T));
  }
  void zero() { memory_.zero(); }

  std::size_t size() const { return size_; }
  T* data() { return static_cast<T*>(memory_.data()); }
  const T* data() const { return static_cast<const T*>(memory_.data()); }
  T& operator[](std::size_t i) { return data()[i]; }
  const T& operator[](std::size_t i) const { return data()[i]; }
  /// Starts fetching element `i` into the cache.
  void prefetch(std::size_t i) const { freshet::prefetch(data() + i); }

 private:
  PlacedMemory memory_;
  std::size_t size_ = 0;
};

}  // namespace freshet
