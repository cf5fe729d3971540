#include "cli/row_census.hpp"

#include <bit>

#include "freshet/runtime/groups.hpp"
#include "graph/hash.hpp"

namespace freshet::cli {
namespace {

/// A shard of a graph of 100 million edges is then searched for repeats within a core's cache.
constexpr std::size_t kPairShards = 1024;

std::uint64_t count_repeats(std::span<const std::uint64_t> pairs) {
  constexpr std::uint64_t kFree = ~std::uint64_t{0};
  std::vector<std::uint64_t> seen(std::bit_ceil(2 * pairs.size() + 1), kFree);
  std::uint64_t repeats = 0;
  for (const std::uint64_t pair : pairs) {
    std::size_t slot = hash_word(pair) / kPairShards & (seen.size() - 1);
    while (seen[slot] != kFree && seen[slot] != pair) slot = (slot + 1) & (seen.size() - 1);
    repeats += std::exchange(seen[slot], pair) == pair ? 1 : 0;
  }
  return repeats;
}

}  // namespace

void RowCensus::declare(std::span<const RowSlice> rows) {
  std::size_t count = 0;
  for (const RowSlice& slice : rows) count += slice.size();
  edges_.resize(count);
  arrived_.clear();
  ids_.intern(rows, edges_, arrived_);
  ids_.for_each_id(arrived_, [&](std::size_t, Id id) {
    ++(id.is_text() ? counts_.text_ids : counts_.integer_ids);
    counts_.right_ids += id.is_right() ? 1 : 0;
  });
}

void RowCensus::add(std::span<const RowSlice> rows) {
  declare(rows);
  counts_.rows += edges_.size();
  std::size_t added = 0;
  const Edge* edge = edges_.data();
  for (const RowSlice& slice : rows) {
    for (std::size_t row = slice.begin; row < slice.end; ++row, ++edge) {
      counts_.deletions += deletes(slice.rows->op(row)) ? 1 : 0;
      if (slice.rows->op(row) != Op::kAddEdge) continue;
      counts_.loops += edge->from == edge->to ? 1 : 0;
      edges_[added++] = undirected_ && edge->to < edge->from ? Edge{edge->to, edge->from} : *edge;
    }
    for (std::size_t row = slice.begin; row < slice.end && !slice.rows->times.empty(); ++row) {
      const Time time = slice.rows->times[row];
      counts_.out_of_order += time < counts_.latest ? 1 : 0;
      counts_.earliest = std::min(counts_.earliest, time);
      counts_.latest = std::max(counts_.latest, time);
    }
  }

  const auto pair = [&](std::size_t i) { return std::bit_cast<std::uint64_t>(edges_[i]); };
  Groups<std::uint64_t> shards;
  shards.assign(added, kPairShards, pair, [&](std::size_t i) { return hash_word(pair(i)) % kPairShards; });
  pairs_.resize(kPairShards);
  parallel_for(kPairShards, added > kLightGrain ? 8 : kPairShards, [&](std::size_t shard) {
    pairs_[shard].insert(pairs_[shard].end(), shards[shard].begin(), shards[shard].end());
  });
}

RowCensus::Counts RowCensus::finish() {
  counts_.repeats = parallel_sum(pairs_.size(), counts_.rows > kLightGrain ? 1 : kPairShards,
                                 [&](std::size_t begin, std::size_t end) {
                                   std::uint64_t repeats = 0;
                                   for (std::size_t shard = begin; shard < end; ++shard)
                                     repeats += count_repeats(pairs_[shard]);
                                   return repeats;
                                 });
  return counts_;
}

}  // namespace freshet::cli
