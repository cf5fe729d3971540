#include "graph/hashed_ids.hpp"

#include "freshet/runtime/groups.hpp"
#include "graph/hash.hpp"

namespace freshet {
namespace {

std::size_t record_bytes(Id id) { return sizeof(std::uint32_t) + id.text().size(); }

}  // namespace

void HashedIds::Shard::enlarge() {
  std::vector<Slot> larger(2 * slots.size());
  mask = larger.size() - 1;
  for (const Slot& slot : slots) {
    if (slot.tag == kEmpty) continue;
    std::size_t i = slot.tag & mask;
    while (larger[i].tag != kEmpty) i = (i + 1) & mask;
    larger[i] = slot;
  }
  slots.swap(larger);
}

void HashedIds::Shard::erase(Id id, std::uint64_t hash) {
  std::size_t hole = probe(id, hash);
  if (id.is_text()) texts->deallocate(std::bit_cast<char*>(slots[hole].word), record_bytes(id), 1);
  // Later slots of the cluster move up, unless that would put them before their home.
  for (std::size_t i = (hole + 1) & mask; slots[i].tag != kEmpty; i = (i + 1) & mask) {
    if (((i - slots[i].tag) & mask) >= ((i - hole) & mask)) {
      slots[hole] = slots[i];
      hole = i;
    }
  }
  slots[hole] = {};
  --size;
}

void HashedIds::expect() { shards_.resize(kShards); }

std::uint32_t HashedIds::propose(Id id, std::uint64_t hash, std::uint32_t ticket) {
  Shard& shard = shards_[shard_of(hash)];
  if (3 * (shard.size + 1) > 2 * shard.slots.size()) shard.enlarge();
  Slot& slot = shard.slots[shard.probe(id, hash)];
  if (slot.tag != kEmpty) return slot.vertex;
  std::uint64_t word = id.word();
  if (id.is_text()) {
    if (!shard.texts) shard.texts = std::make_unique<std::pmr::unsynchronized_pool_resource>();
    auto* record = static_cast<char*>(shard.texts->allocate(record_bytes(id), 1));
    const auto length = static_cast<std::uint32_t>(id.text().size());
    std::memcpy(record, &length, sizeof length);
    id.text().copy(record + sizeof length, length);
    word = std::bit_cast<std::uint64_t>(record);
  }
  slot = {word, ticket, tag_of(id.type(), hash)};
  ++shard.size;
  return ticket;
}

void HashedIds::admit(std::size_t count, Vertex bound) {
  size_ += count;
  words_.grow(bound);
  types_.grow(bound);
}

void HashedIds::confirm(Id id, std::uint64_t hash, Vertex v) {
  Shard& shard = shards_[shard_of(hash)];
  Slot& slot = shard.slots[shard.probe(id, hash)];
  slot.vertex = v;
  words_[v] = slot.word;
  types_[v] = id.type();
}

void HashedIds::erase(std::span<const Vertex> vertices) {
  size_ -= vertices.size();
  const std::size_t groups = vertices.size() > task_size(kHeavyGrain) ? kShards : 1;
  Groups<Vertex> by_shard;
  by_shard.assign(
      vertices.size(), groups, [&](std::size_t i) { return vertices[i]; },
      [&](std::size_t i) { return shard_of(hash_id(id(vertices[i]))); });
  run_tasks(groups, [&](std::size_t group) {
    for (const Vertex v : by_shard[group]) {
      const std::uint64_t hash = hash_id(id(v));
      shards_[shard_of(hash)].erase(id(v), hash);
    }
  });
}

}  // namespace freshet
