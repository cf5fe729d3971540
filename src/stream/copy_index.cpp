#include "stream/copy_index.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "freshet/runtime/groups.hpp"
#include "graph/changes.hpp"
#include "graph/hash.hpp"
#include "stream/row_pieces.hpp"

namespace freshet {
namespace {

constexpr std::size_t kShards = 256;

std::size_t shard_of(std::uint64_t edge) { return edge >> 56; }

/// Calls `visit(i)` for each `i` below `count`, those of one shard in order and on one thread.
template <class EdgeOf, class Visit>
void by_shard(std::size_t count, const EdgeOf& edge_of, const Visit& visit) {
  const std::size_t groups = count > task_size(kHeavyGrain) ? kShards : 1;
  Groups<std::size_t> split;
  split.assign(count, groups, std::identity(), [&](std::size_t i) { return shard_of(edge_of(i)); });
  run_tasks(groups, [&](std::size_t group) { std::ranges::for_each(split[group], visit); });
}

}  // namespace

CopyIndex::CopyIndex(Backlog& copies, bool undirected)
    : copies_(copies), undirected_(undirected), shards_(kShards) {
  add(copies.all());
}

std::uint64_t CopyIndex::hash(const Rows& rows, std::size_t row) const {
  const std::uint64_t from = hash_id(rows.sources[row]);
  const std::uint64_t to = hash_id(rows.targets[row]);
  return undirected_ && to < from ? hash_word(to) + from : hash_word(from) + to;
}

void CopyIndex::for_each_entry(std::span<const RowSlice> copies,
                               FunctionRef<void(Shard&, const Entry&)> visit) {
  Buffer<Entry> entries(count_rows(copies));
  parallel_parts(copies, [&](RowSlice part, std::size_t position) {
    for (std::size_t row = part.begin; row < part.end; ++row)
      entries[position++] = {hash(*part.rows, row), part.rows->times[row],
                             Backlog::stretch_of(part).first + row};
  });
  by_shard(
      entries.size(), [&](std::size_t i) { return entries[i].edge; },
      [&](std::size_t i) { visit(shards_[shard_of(entries[i].edge)], entries[i]); });
}

void CopyIndex::add(std::span<const RowSlice> copies) {
  for_each_entry(copies, [](Shard& shard, const Entry& entry) { shard.insert(entry); });
}

void CopyIndex::forget(std::span<const RowSlice> copies) {
  for_each_entry(copies, [](Shard& shard, const Entry& entry) { shard.erase(entry); });
  // A removal matters only while a copy from before it is left.
  for (; !removal_order_.empty(); removal_order_.pop_front()) {
    const auto oldest = removed_.find(removal_order_.front());
    if (oldest->second.removals.front().bound > copies_.least_number()) break;
    oldest->second.removals.pop_front();
    if (oldest->second.removals.empty()) removed_.erase(oldest);
  }
}

void CopyIndex::remove_vertex(const Deletion& deletion) {
  auto found = removed_.find(deletion.rows->sources[deletion.row]);
  if (found == removed_.end()) {
    OwnedId name(deletion.rows->sources[deletion.row]);
    const Id id = name.get();
    found = removed_.emplace(id, Removed{std::move(name), {}}).first;
  }
  found->second.removals.push_back({deletion.turn, deletion.bound});
  removal_order_.push_back(found->first);
}

/// Whether an end of the copy was removed after it came, and before `turn`.
bool CopyIndex::lost_vertex(const Backlog::Stretch& stretch, std::size_t row, std::uint64_t turn) const {
  const auto lost = [&](Id id) {
    const auto found = removed_.find(id);
    if (found == removed_.end()) return false;
    const std::deque<Removal>& removals = found->second.removals;
    const auto next = std::ranges::upper_bound(removals, stretch.first + row, {}, &Removal::bound);
    return next != removals.end() && next->turn < turn;
  };
  return !removed_.empty() && (lost(stretch.sources[row]) || lost(stretch.targets[row]));
}

bool CopyIndex::holds(const Rows& stretch, std::size_t row) const {
  return stretch.ops[row] == Op::kRemoveEdge &&
         !lost_vertex(Backlog::stretch_of({&stretch}), row, std::numeric_limits<std::uint64_t>::max());
}

Weight CopyIndex::remove_one(const Deletion& deletion, std::uint64_t edge) {
  const Id from = deletion.rows->sources[deletion.row];
  const Id to = deletion.rows->targets[deletion.row];
  const Weight wanted = deletion.rows->weight(deletion.row);
  Shard& shard = shards_[shard_of(edge)];
  for (auto entry = shard.lower_bound({edge, Time::min(), 0});
       entry != shard.end() && entry->edge == edge && entry->time <= deletion.latest;) {
    if (entry->time != Time::min() && entry->time < deletion.earliest) {
      entry = shard.lower_bound({edge, deletion.earliest, 0});
      continue;
    }
    Backlog::Stretch& stretch = copies_.find(entry->number);
    const std::size_t row = entry->number - stretch.first;
    if (lost_vertex(stretch, row, deletion.turn)) {
      entry = shard.erase(entry);
      continue;
    }
    const Weight weight = inserted_weight(stretch.weight(row));
    const bool same = (stretch.sources[row] == from && stretch.targets[row] == to) ||
                      (undirected_ && stretch.sources[row] == to && stretch.targets[row] == from);
    if (same && entry->number < deletion.bound && (std::isnan(wanted) || wanted == weight)) {
      stretch.ops[row] = Op::kAddEdge;
      shard.erase(entry);
      return weight;
    }
    ++entry;
  }
  return kNoWeight;
}

Buffer<Weight> CopyIndex::remove(std::span<const Deletion> deletions) {
  Buffer<std::uint64_t> edges(deletions.size());
  parallel_for(deletions.size(), kHeavyGrain,
               [&](std::size_t i) { edges[i] = hash(*deletions[i].rows, deletions[i].row); });
  Buffer<Weight> weights(deletions.size());
  by_shard(
      deletions.size(), [&](std::size_t i) { return edges[i]; },
      [&](std::size_t i) { weights[i] = remove_one(deletions[i], edges[i]); });
  return weights;
}

}  // namespace freshet
