#include "graph/hashed_ids.hpp"

#include <bit>
#include <cstring>

#include "freshet/runtime/groups.hpp"
#include "freshet/runtime/pipeline.hpp"
#include "graph/hash.hpp"

namespace freshet {
namespace {

/// Addresses leave these bits free.
constexpr unsigned kTagShift = 48;
constexpr std::uint64_t kAddressMask = (std::uint64_t{1} << kTagShift) - 1;

/// Bits of the hash that choose neither shard nor bucket. Never zero, which is an empty slot's.
std::uint64_t tag_of(std::uint64_t hash) { return (hash >> 40 & 0xFFFF) | 1; }

char* record_of(std::uint64_t key) { return std::bit_cast<char*>(key & kAddressMask); }
std::size_t record_bytes(Id id) { return sizeof(std::uint32_t) + id.text().size(); }

Id decode(IdType type, std::uint64_t key) {
  if (!is_text(type)) return Id::integer(type, key);
  std::uint32_t length = 0;
  std::memcpy(&length, record_of(key), sizeof length);
  return Id::known_text({record_of(key) + sizeof length, length}, type);
}

/// Unlike `memcmp`, whose vectors read ahead, this touches no cache line beyond the record.
bool spells(std::uint64_t key, std::string_view text) {
  const std::string_view stored = decode(IdType::kText, key).text();
  if (stored.size() != text.size()) return false;
  const auto same = [&]<class Word>(Word, std::size_t at) {
    return std::memcmp(&stored[at], &text[at], sizeof(Word)) == 0;
  };
  const auto same_in = [&]<class Word>(Word word) {
    bool equal = same(word, text.size() - sizeof word);
    for (std::size_t at = 0; at + sizeof word < text.size(); at += sizeof word) equal &= same(word, at);
    return equal;
  };
  if (text.size() >= 8) return same_in(std::uint64_t{});
  return text.size() >= 4 ? same_in(std::uint32_t{}) : text.empty() || same_in(char{});
}

}  // namespace

HashedIds::Slot HashedIds::Table::locate(Id id, std::uint64_t hash) const {
  const std::uint64_t wanted = id.is_text() ? tag_of(hash) : id.word();
  const unsigned shift = id.is_text() ? kTagShift : 0;
  // Deletions can leave every bucket passed by some id, so the count is what ends a search for certain.
  for (std::size_t b = home_index(hash), left = buckets.size(); left > 0; b = home_index(b + 1), --left) {
    const Bucket& bucket = buckets[b];
    unsigned matches = 0;
    for (unsigned i = 0; i < kSlots; ++i) matches |= (bucket.keys[i] >> shift == wanted ? 1U : 0U) << i;
    for (matches &= bucket.used; matches != 0; matches &= matches - 1) {
      const auto i = static_cast<unsigned>(std::countr_zero(matches));
      if (!id.is_text() || spells(bucket.keys[i], id.text())) return {b, i};
    }
    if (bucket.passed == 0) break;
  }
  return {0, kSlots};
}

void HashedIds::Table::insert(std::uint64_t key, std::uint64_t hash, Vertex v) {
  std::size_t b = home_index(hash);
  for (; buckets[b].used == (1U << kSlots) - 1; b = home_index(b + 1)) ++buckets[b].passed;
  Bucket& bucket = buckets[b];
  const int i = std::countr_one(unsigned{bucket.used});
  bucket.keys[i] = key;
  bucket.vertices[i] = v + 1;
  bucket.used |= 1U << i;
}

void HashedIds::resize(IdType type, std::size_t shard, std::size_t buckets) {
  Table& ids = tables_[static_cast<std::size_t>(type) * kShards + shard];
  const std::shared_ptr<Region> old_region = ids.region;
  const std::span<const Bucket> old = ids.buckets;
  {
    const std::scoped_lock hold(regions_lock_);
    std::weak_ptr<Region>& shared = regions_[{type, buckets}];
    std::shared_ptr<Region> region = shared.lock();
    if (!region) shared = region = std::make_shared<Region>(Placement::kSpread);
    region->grow(kShards * buckets);
    ids.buckets = {region->data() + shard * buckets, buckets};
    ids.region = std::move(region);
  }
  const auto each_key = [&](std::size_t b, const auto& visit) {
    for (unsigned used = old[b].used; used != 0; used &= used - 1)
      visit(old[b].keys[std::countr_zero(used)], old[b].vertices[std::countr_zero(used)] - 1);
  };
  pipeline(
      0, old.size(),
      [&](std::size_t b) {
        if (is_text(type)) each_key(b, [](std::uint64_t key, Vertex) { prefetch(record_of(key)); });
      },
      [&](std::size_t b) {
        each_key(b, [&](std::uint64_t key, Vertex v) { ids.insert(key, hash_id(decode(type, key)), v); });
      });
}

Id HashedIds::id(Vertex v) const { return decode(types_[v], keys_[v]); }

void HashedIds::prefetch_text(Vertex v) const {
  if (is_text(types_[v])) prefetch(record_of(keys_[v]));
}

Vertex HashedIds::find(Id id) const {
  const std::uint64_t hash = hash_id(id);
  const Table& ids = table(id.type(), hash);
  const Slot slot = ids.locate(id, hash);
  return slot.index == kSlots ? kNoVertex : ids.vertex(slot);
}

/// The id is nearly always in its home bucket, which is searched without a branch. `find` does the rest.
void HashedIds::find_all(const IdColumn& ids, std::size_t first, std::span<const std::uint16_t> rows,
                         Vertex* found) const {
  std::array<const Bucket*, kMaxLookups> homes;
  std::array<std::uint64_t, kMaxLookups> keys;
  const std::size_t count = rows.size();
  const bool has_text = !ids.text.empty();
  const auto locate_home = [&](std::size_t i) {
    const std::size_t row = first + rows[i];
    const bool text = has_text && is_text(ids.type(row));
    const std::uint64_t hash = text ? hash_id(ids[row]) : hash_word(ids.words[row]);
    keys[i] = text ? tag_of(hash) : ids.words[row];
    homes[i] = &table(ids.type(row), hash).home(hash);
    __builtin_prefetch(homes[i], 0, 2);  // to the second level, which has more miss buffers
  };
  const auto match_integer = [&](std::size_t i) {
    Vertex stored = 0;
    for (unsigned slot = 0; slot < kSlots; ++slot)
      stored |= homes[i]->vertices[slot] & (homes[i]->keys[slot] == keys[i] ? ~Vertex{0} : 0);
    found[i] = stored - 1;
  };

  if (!has_text) {
    pipeline(0, count, locate_home, match_integer);
  } else {
    const auto holds_text = [&](std::size_t i) { return is_text(ids.type(first + rows[i])); };
    const auto match_tag = [&](std::size_t i) {
      if (!holds_text(i)) return match_integer(i);
      unsigned matches = 1U << (kSlots - 1);
      for (unsigned slot = 0; slot < kSlots; ++slot)
        matches |= (homes[i]->keys[slot] >> kTagShift == keys[i] ? 1U : 0U) << slot;
      const int slot = std::countr_zero(matches);
      found[i] = homes[i]->keys[slot] >> kTagShift == keys[i] ? homes[i]->vertices[slot] - 1 : kNoVertex;
      keys[i] = homes[i]->keys[slot];
      prefetch(record_of(keys[i]));
      prefetch(record_of(keys[i]) + record_bytes(ids[first + rows[i]]) - 1);
    };
    pipeline(0, count, locate_home, match_tag, [&](std::size_t i) {
      if (holds_text(i) && found[i] != kNoVertex && !spells(keys[i], ids[first + rows[i]].text()))
        found[i] = find(ids[first + rows[i]]);
    });
  }

  std::array<std::uint16_t, kMaxLookups> missed;
  std::size_t misses = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (found[i] == kNoVertex && homes[i]->passed != 0) missed[misses++] = static_cast<std::uint16_t>(i);
  }
  pipeline(
      0, misses, [&](std::size_t i) { prefetch(homes[missed[i]] + 1); },
      [&](std::size_t i) { found[missed[i]] = find(ids[first + rows[missed[i]]]); });
}

void HashedIds::expect() {
  if (!tables_.empty()) return;
  tables_.resize(kIdTypes * kShards);
  texts_.resize(kShards);
  for (std::size_t i = 0; i < tables_.size(); ++i) resize(static_cast<IdType>(i / kShards), i % kShards, 1);
}

std::uint32_t HashedIds::propose(Id id, std::uint64_t hash, std::uint32_t ticket) {
  Table& ids = table(id.type(), hash);
  if (const Slot slot = ids.locate(id, hash); slot.index != kSlots) return ids.vertex(slot);
  // At three ids a bucket, one in twenty lies beyond its home.
  if (++ids.size > 3 * ids.buckets.size()) resize(id.type(), shard_of(hash), 2 * ids.buckets.size());
  std::uint64_t key = id.word();
  if (id.is_text()) {
    auto& pool = texts_[shard_of(hash)];
    if (!pool) pool = std::make_unique<std::pmr::unsynchronized_pool_resource>(&text_pages_);
    auto* record = static_cast<char*>(pool->allocate(record_bytes(id), 1));
    const auto length = static_cast<std::uint32_t>(id.text().size());
    std::memcpy(record, &length, sizeof length);
    id.text().copy(record + sizeof length, length);
    key = tag_of(hash) << kTagShift | std::bit_cast<std::uint64_t>(record);
  }
  ids.insert(key, hash, ticket);
  return ticket;
}

void HashedIds::admit(std::size_t count, Vertex bound) {
  size_ += count;
  keys_.grow(bound);
  types_.grow(bound);
}

void HashedIds::confirm(Id id, std::uint64_t hash, Vertex v) {
  Table& ids = table(id.type(), hash);
  const Slot slot = ids.locate(id, hash);
  ids.buckets[slot.bucket].vertices[slot.index] = v + 1;
  keys_[v] = ids.buckets[slot.bucket].keys[slot.index];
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
      const Id name = id(v);
      const std::uint64_t hash = hash_id(name);
      Table& ids = table(name.type(), hash);
      const Slot slot = ids.locate(name, hash);
      for (std::size_t b = ids.home_index(hash); b != slot.bucket; b = ids.home_index(b + 1))
        --ids.buckets[b].passed;
      Bucket& bucket = ids.buckets[slot.bucket];
      bucket.keys[slot.index] = 0;
      bucket.vertices[slot.index] = 0;
      bucket.used &= ~(1U << slot.index);
      --ids.size;
      if (name.is_text()) texts_[shard_of(hash)]->deallocate(record_of(keys_[v]), record_bytes(name), 1);
    }
  });
}

}  // namespace freshet
