#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "freshet/base/buffer.hpp"
#include "freshet/base/rows.hpp"

namespace freshet {

class IdPages;

/// Judges whether the integer ids that have no page are dense enough to deserve pages.
///
/// A stream in random order looks sparse at first, whatever it will become. So the survey counts how often
/// two sampled ids share a page against how often they are equal, which tells the eventual density early.
/// A wrong verdict costs speed or a bounded amount of memory, never a result.
class DensitySurvey {
 public:
  struct Grant {
    std::size_t pages;
    std::uint64_t largest_id;
  };

  /// Adds `rows` to the evidence. Once that shows density, returns the pages to allow, and starts over.
  std::optional<Grant> examine(std::span<const RowSlice> rows, const IdPages& pages);

 private:
  bool sampled(std::uint64_t id) const;
  std::optional<Grant> judge();

  /// Every occurrence of the ids on one in 2^`thinning_` pages.
  Buffer<std::uint32_t> sample_;
  unsigned thinning_ = 0;
  std::uint64_t rows_seen_ = 0;
  std::uint64_t rows_at_verdict_ = 0;
};

}  // namespace freshet
