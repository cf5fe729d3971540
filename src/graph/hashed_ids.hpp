#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <span>
#include <vector>

#include "freshet/base/id.hpp"
#include "freshet/base/prefetch.hpp"
#include "freshet/base/types.hpp"
#include "freshet/runtime/placed_array.hpp"

namespace freshet {

/// The ids that have no page of their own: a hash table in shards, each of which one thread can change.
class HashedIds {
 public:
  static constexpr std::size_t kShards = 256;
  static std::size_t shard_of(std::uint64_t hash) { return hash >> 56; }

  std::uint64_t size() const { return size_; }

  /// The two cache misses of a lookup; an integer has only the first. The table must not be empty.
  void prefetch_slot(std::uint64_t hash) const {
    const Shard& shard = shards_[shard_of(hash)];
    prefetch(&shard.slots[hash & shard.mask]);
  }
  void prefetch_text(std::uint64_t hash) const {
    const Shard& shard = shards_[shard_of(hash)];
    const std::uint32_t tag = tag_of(IdType::kText, hash);
    std::size_t i = hash & shard.mask;
    while (shard.slots[i].tag != tag && shard.slots[i].tag != kEmpty) i = (i + 1) & shard.mask;
    prefetch(std::bit_cast<const char*>(shard.slots[i].word));
  }

  /// The vertex called `id`, or `kNoVertex`. The table must not be empty.
  Vertex find(Id id, std::uint64_t hash) const {
    const Shard& shard = shards_[shard_of(hash)];
    return shard.slots[shard.probe(id, hash)].vertex;
  }

  Id id(Vertex v) const { return decode(types_[v], words_[v]); }

  /// New ids come in three steps: `expect`, then `propose` for each, then `confirm` for the distinct ones.
  void expect();
  /// Enters `id` under `ticket` unless it is there. Returns the ticket that it has. One thread to a shard.
  std::uint32_t propose(Id id, std::uint64_t hash, std::uint32_t ticket);
  /// Makes room for `count` calls of `confirm` with vertices below `bound`.
  void admit(std::size_t count, Vertex bound);
  /// Replaces the ticket of `id` by `v`. Threads may call it at once.
  void confirm(Id id, std::uint64_t hash, Vertex v);

  void erase(std::span<const Vertex> vertices);

 private:
  static constexpr std::uint32_t kEmpty = 0;
  static constexpr unsigned kTypeShift = 30;

  struct Slot {
    /// An integer's value, or the address of a text's length and bytes.
    std::uint64_t word = 0;
    Vertex vertex = kNoVertex;
    /// The id's type and the low bits of its hash, from which its home slot follows.
    std::uint32_t tag = kEmpty;
  };

  /// Linear probing, at most two thirds full.
  struct alignas(64) Shard {
    std::vector<Slot> slots{4};
    std::size_t mask = 3;
    std::size_t size = 0;
    std::unique_ptr<std::pmr::unsynchronized_pool_resource> texts;

    /// The slot that holds `id`, or the empty one where it belongs.
    std::size_t probe(Id id, std::uint64_t hash) const {
      const std::uint32_t tag = tag_of(id.type(), hash);
      for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
        if (slots[i].tag == tag ? decode(id.type(), slots[i].word) == id : slots[i].tag == kEmpty) return i;
      }
    }
    void enlarge();
    void erase(Id id, std::uint64_t hash);
  };

  static std::uint32_t tag_of(IdType type, std::uint64_t hash) {
    return (static_cast<std::uint32_t>(type) + 1) << kTypeShift |
           static_cast<std::uint32_t>(hash % (1U << kTypeShift));
  }

  static Id decode(IdType type, std::uint64_t word) {
    if (type != IdType::kText) return Id::integer(type, word);
    const char* record = std::bit_cast<const char*>(word);
    std::uint32_t length = 0;
    std::memcpy(&length, record, sizeof length);
    return Id::known_text({record + sizeof length, length});
  }

  std::vector<Shard> shards_;
  PlacedArray<std::uint64_t> words_;
  PlacedArray<IdType> types_;
  std::uint64_t size_ = 0;
};

}  // namespace freshet
