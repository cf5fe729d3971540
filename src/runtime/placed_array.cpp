#include "freshet/runtime/placed_array.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstring>

#include "runtime/pages.hpp"
#include "runtime/regions.hpp"

namespace freshet {
namespace {

/// Smaller arrays get no huge page, which would take long to clear, and need no look at the topology.
constexpr std::size_t kSmallBytes = std::size_t{1} << 19;

/// Address space is nearly free, unless `ulimit -v` rations it, so an array reserves many times its size.
std::size_t headroom() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? 2 : 16;
}

}  // namespace

PlacedMemory::~PlacedMemory() {
  if (data_ != nullptr) release_pages({data_, reserved_});
}

void PlacedMemory::zero() {
  if (data_ != nullptr) madvise(data_, usable_, MADV_DONTNEED);
}

void PlacedMemory::touch(std::size_t begin, std::size_t end) {
  const std::size_t first = divide_up(begin, kHugePage);
  run_tasks(divide_up(end, kHugePage) - first,
            [&](std::size_t page) { data_[(first + page) * kHugePage] = {}; });
}

void PlacedMemory::extend(std::size_t bytes) {
  // An array that began on small pages keeps to them until it fills a huge one. Asking sooner would gain
  // nothing at once, and the kernel would pad it to a huge page at some time in the middle of the run.
  const bool huge = placement_ != Placement::kSparse && bytes > (usable_ == 0 ? kSmallBytes : kHugePage);
  const std::size_t usable = round_up(bytes, huge ? kHugePage : kSmallBytes);
  if (usable > reserved_) {
    PlacedMemory larger(placement_, bits_per_vertex_);
    larger.reserved_ = round_up(usable * headroom(), kHugePage);
    larger.data_ = reserve_pages(larger.reserved_);
    larger.extend(bytes);
    // Pages of zeros are left out, so that what was untouched stays so.
    parallel_for(usable_ / kPage, kHugePage / kPage, [&](std::size_t page) {
      const std::byte* from = data_ + page * kPage;
      if (from[0] != std::byte{0} || std::memcmp(from, from + 1, kPage - 1) != 0)
        std::memcpy(larger.data_ + page * kPage, from, kPage);
    });
    return swap(larger);
  }
  if (huge) ask_for_huge_pages({data_, usable});
  if (placement_ != Placement::kSparse)
    place_region({{data_, usable}, placement_ == Placement::kByVertex ? bits_per_vertex_ : 0},
                 bytes <= kSmallBytes);
  usable_ = usable;
}

void PlacedMemory::swap(PlacedMemory& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(usable_, other.usable_);
  std::swap(reserved_, other.reserved_);
  std::swap(placement_, other.placement_);
  std::swap(bits_per_vertex_, other.bits_per_vertex_);
}

}  // namespace freshet
