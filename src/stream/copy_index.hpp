#pragma once

#include <absl/container/btree_set.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "stream/backlog.hpp"

namespace freshet {

/// Finds the copies of an edge in a window, for rows that delete. The window keeps each copy as the row that
/// will remove it. One that a row has removed already is marked by another operation.
class CopyIndex {
 public:
  struct Deletion {
    const Rows* rows;
    std::size_t row;
    /// Counts the rows that delete, of either kind.
    std::uint64_t turn;
    /// Only the copies below this number, and from this time up to that, can be meant. So can lasting ones.
    std::uint64_t bound;
    Time earliest;
    Time latest;
  };

  /// Takes in the copies that `copies` has so far.
  CopyIndex(Backlog& copies, bool undirected);

  /// These take what the backlog's `add` and `take` return.
  void add(std::span<const RowSlice> copies);
  void forget(std::span<const RowSlice> copies);

  /// Removes the oldest copy that suits each of `deletions`, in turn, and returns its weight, or `kNoWeight`.
  Buffer<Weight> remove(std::span<const Deletion> deletions);
  /// Removes the copies below `deletion.bound` that touch its vertex. Call it before `remove`.
  void remove_vertex(const Deletion& deletion);
  /// Whether a copy is still there to expire.
  bool holds(const Rows& stretch, std::size_t row) const;

 private:
  struct Entry {
    std::uint64_t edge;
    Time time;
    std::uint64_t number;
    auto operator<=>(const Entry&) const = default;
  };
  using Shard = absl::btree_set<Entry>;

  struct Removal {
    std::uint64_t turn;
    std::uint64_t bound;
  };
  struct Removed {
    /// Holds the text of the key.
    OwnedId name;
    std::deque<Removal> removals;
  };

  std::uint64_t hash(const Rows& rows, std::size_t row) const;
  void for_each_entry(std::span<const RowSlice> copies, FunctionRef<void(Shard&, const Entry&)> visit);
  bool lost_vertex(const Backlog::Stretch& stretch, std::size_t row, std::uint64_t turn) const;
  Weight remove_one(const Deletion& deletion, std::uint64_t edge);

  Backlog& copies_;
  bool undirected_;
  std::vector<Shard> shards_;
  std::unordered_map<Id, Removed> removed_;
  /// The keys of `removed_`, once for each removal, oldest first.
  std::deque<Id> removal_order_;
};

}  // namespace freshet
