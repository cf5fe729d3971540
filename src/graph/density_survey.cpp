#include "graph/density_survey.hpp"

#include <algorithm>

#include "freshet/runtime/groups.hpp"
#include "graph/hash.hpp"
#include "graph/id_pages.hpp"

namespace freshet {
namespace {

/// The sample stays near this many rows' ids, which take a millisecond or two to sort.
constexpr std::uint64_t kSampleRows = 16384;
/// Pages are worth their empty numbers from this many ids each.
constexpr double kDenseIdsPerPage = 5;
/// Density that is only foreseen needs this many pages seen twice, or it may be chance...
constexpr double kLeastCollisions = 16;
/// ...and is trusted with this many pages, 8 million numbers, since the stream may end before it fills them.
constexpr double kMostPagesOnTrust = 1 << 17;

/// Counts the distinct values of a sample, and estimates those of the whole stream by Chao's formula.
struct Census {
  double distinct = 0;
  double seen_once = 0;
  double seen_twice = 0;

  Census(std::span<const std::uint32_t> sorted, std::uint32_t unit) {
    for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
      while (end < sorted.size() && sorted[end] / unit == sorted[begin] / unit) ++end;
      distinct += 1;
      seen_once += end - begin == 1 ? 1 : 0;
      seen_twice += end - begin == 2 ? 1 : 0;
    }
  }

  double eventual() const { return distinct + seen_once * (seen_once - 1) / (2 * (seen_twice + 1)); }
};

}  // namespace

bool DensitySurvey::sampled(std::uint64_t id) const {
  return hash_word(id / kPageSize) % (std::uint64_t{1} << thinning_) == 0;
}

std::optional<DensitySurvey::Grant> DensitySurvey::examine(std::span<const RowSlice> rows,
                                                           const IdPages& pages) {
  for (const RowSlice& slice : rows) rows_seen_ += slice.size();
  while ((rows_seen_ >> thinning_) > kSampleRows) {
    ++thinning_;
    std::erase_if(sample_, [&](std::uint32_t id) { return !sampled(id); });
  }
  const auto wanted = [&](Id id) {
    return IdPages::pageable(id) && sampled(id.word()) && pages.vertex(id.word()) == kNoVertex;
  };
  parallel_collect(rows.size(), 1, sample_, [&](std::size_t task, std::size_t, Buffer<std::uint32_t>& found) {
    const RowSlice& slice = rows[task];
    for (std::size_t row = slice.begin; row < slice.end; ++row) {
      const Id source = slice.rows->sources[row];
      const Id target = slice.rows->targets[row];
      if (wanted(source)) found.push_back(static_cast<std::uint32_t>(source.word()));
      // Two ends of one edge on one page are no chance meeting, and so no evidence.
      if (wanted(target) && target.word() / kPageSize != source.word() / kPageSize) {
        found.push_back(static_cast<std::uint32_t>(target.word()));
      }
    }
  });
  if (rows_seen_ < 2 * rows_at_verdict_) return std::nullopt;
  rows_at_verdict_ = rows_seen_;
  const std::optional<Grant> grant = judge();
  if (grant) *this = {};
  return grant;
}

std::optional<DensitySurvey::Grant> DensitySurvey::judge() {
  if (sample_.empty()) return std::nullopt;
  parallel_sort(sample_);
  const Census ids(sample_, 1);
  const Census pages(sample_, kPageSize);
  const auto scale = static_cast<double>(std::uint64_t{1} << thinning_);
  const bool dense_now = ids.distinct >= kDenseIdsPerPage * pages.distinct;
  const bool dense_later = ids.eventual() >= kDenseIdsPerPage * pages.eventual() &&
                           pages.seen_twice >= kLeastCollisions &&
                           pages.eventual() * scale <= kMostPagesOnTrust;
  if (!dense_now && !dense_later) return std::nullopt;
  const double expected = dense_later ? pages.eventual() : pages.distinct;
  return Grant{static_cast<std::size_t>(2 * expected * scale), sample_.back()};
}

}  // namespace freshet
