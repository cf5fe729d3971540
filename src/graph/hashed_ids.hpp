#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <span>
#include <vector>

#include "freshet/base/id.hpp"
#include "freshet/base/types.hpp"
#include "freshet/runtime/placed_array.hpp"
#include "freshet/runtime/placed_heap.hpp"

namespace freshet {

/// The ids that have no page of their own: a hash table in shards, each of which one thread can change.
/// Finding an integer reads one cache line, and a text two.
class HashedIds {
 public:
  static constexpr std::size_t kShards = 256;
  static std::size_t shard_of(std::uint64_t hash) { return hash >> 56; }
  /// The most ids in one call of `find_all`.
  static constexpr std::size_t kMaxLookups = 2048;

  std::uint64_t size() const { return size_; }
  Id id(Vertex v) const;
  /// The two cache misses of `id`. Ask for the first well before the second.
  void prefetch_key(Vertex v) const {
    keys_.prefetch(v);
    types_.prefetch(v);
  }
  void prefetch_text(Vertex v) const;

  /// The vertex called `id`, or `kNoVertex`. These two need a table that is not empty.
  Vertex find(Id id) const;
  /// The same for `ids[first + rows[i]]`, with many cache misses in flight.
  void find_all(const IdColumn& ids, std::size_t first, std::span<const std::uint16_t> rows,
                Vertex* found) const;

  /// New ids come in steps: `expect`, `propose` for each mention, `admit`, and `confirm` for each id.
  void expect();
  /// Enters `id` under `ticket` unless it is there. Returns the ticket or vertex that it has. One thread to a
  /// shard.
  std::uint32_t propose(Id id, std::uint64_t hash, std::uint32_t ticket);
  /// Makes room for `count` more ids, with vertices below `bound`.
  void admit(std::size_t count, Vertex bound);
  /// Replaces the ticket of `id` by `v`. Threads may call it at once.
  void confirm(Id id, std::uint64_t hash, Vertex v);
  /// Starts fetching what those calls need.
  void prefetch_bucket(IdType type, std::uint64_t hash) const { prefetch(&table(type, hash).home(hash)); }

  void erase(std::span<const Vertex> vertices);

 private:
  static constexpr unsigned kSlots = 5;
  static constexpr std::size_t kIdTypes = static_cast<std::size_t>(IdType::kRightText) + 1;

  /// A key is an integer's value, or the address of a text's record below a few bits of its hash.
  struct alignas(64) Bucket {
    std::array<std::uint64_t, kSlots> keys;
    /// Each plus one, so that a bucket of zeros is empty.
    std::array<Vertex, kSlots> vertices;
    /// The ids that found this bucket full and went on to the next.
    std::uint32_t passed : 32 - kSlots;
    /// A bit for each slot.
    std::uint32_t used : kSlots;
  };

  struct Slot {
    std::size_t bucket;
    unsigned index;
  };

  /// Holds the tables of one type and size for all shards, side by side, so that they lie on huge pages.
  using Region = PlacedArray<Bucket>;

  /// One shard's ids of one type.
  struct Table {
    std::span<Bucket> buckets;
    std::size_t size = 0;
    std::shared_ptr<Region> region;

    std::size_t home_index(std::uint64_t hash) const { return hash & (buckets.size() - 1); }
    const Bucket& home(std::uint64_t hash) const { return buckets[home_index(hash)]; }
    /// The index is `kSlots` if `id` is not there.
    Slot locate(Id id, std::uint64_t hash) const;
    void insert(std::uint64_t key, std::uint64_t hash, Vertex v);
    Vertex vertex(Slot slot) const { return buckets[slot.bucket].vertices[slot.index] - 1; }
  };

  static std::size_t table_index(IdType type, std::uint64_t hash) {
    return static_cast<std::size_t>(type) * kShards + shard_of(hash);
  }
  const Table& table(IdType type, std::uint64_t hash) const { return tables_[table_index(type, hash)]; }
  Table& table(IdType type, std::uint64_t hash) { return tables_[table_index(type, hash)]; }

  void resize(IdType type, std::size_t shard, std::size_t buckets);

  std::vector<Table> tables_;
  std::map<std::pair<IdType, std::size_t>, std::weak_ptr<Region>> regions_;
  std::mutex regions_lock_;
  PlacedHeap text_pages_{std::nullopt};
  /// For each shard, the records of its texts: a length, and then the bytes.
  std::vector<std::unique_ptr<std::pmr::unsynchronized_pool_resource>> texts_;
  PlacedArray<std::uint64_t> keys_;
  PlacedArray<IdType> types_;
  std::uint64_t size_ = 0;
};

}  // namespace freshet
