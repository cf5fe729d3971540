#include "graph/interning.hpp"

#include <array>
#include <numeric>

#include "freshet/runtime/pipeline.hpp"
#include "graph/hash.hpp"
#include "graph/hashed_ids.hpp"
#include "graph/id_pages.hpp"

namespace freshet {

Id Dictionary::Interning::id(Mention mention) const {
  const RowSlice& slice = slices_[mention.task];
  return (mention.is_target ? slice.rows->targets : slice.rows->sources)[slice.begin + mention.row];
}

Vertex& Dictionary::Interning::vertex(Mention mention) const {
  Edge& edge = edges_[slices_.start(mention.task) + mention.row];
  return mention.is_target ? edge.to : edge.from;
}

void Dictionary::Interning::run(std::span<const RowSlice> rows, std::span<Edge> edges,
                                Buffer<Vertex>& arrived) {
  slices_.assign(rows);
  edges_ = edges;
  unknown_.clear();
  parallel_collect(slices_.size(), 1, unknown_, [&](std::size_t task, std::size_t, Buffer<Mention>& found) {
    look_up(static_cast<std::uint32_t>(task), false, found);
    look_up(static_cast<std::uint32_t>(task), true, found);
  });
  if (!unknown_.empty()) number_on_pages(arrived);
  if (!unknown_.empty()) number_by_hash(arrived);
}

void Dictionary::Interning::look_up(std::uint32_t task, bool targets, Buffer<Mention>& unknown) const {
  const RowSlice& slice = slices_[task];
  const IdColumn& ids = targets ? slice.rows->targets : slice.rows->sources;
  const IdPages& pages = *dictionary_.pages_;
  const HashedIds& hashed = *dictionary_.hashed_;
  Edge* edges = &edges_[slices_.start(task)];
  const auto end_of = targets ? &Edge::to : &Edge::from;

  std::array<std::uint16_t, TaskSlices::kMaxRows> rest;
  std::array<Vertex, TaskSlices::kMaxRows> numbers;
  std::size_t rest_size = 0;
  if (pages.empty()) {
    rest_size = slice.size();
    std::iota(rest.begin(), rest.begin() + rest_size, 0);
  } else {
    // Two short loops keep more cache misses in flight than one long one.
    const std::size_t size = slice.size();
    pages.vertices({ids.words.data() + slice.begin, size}, numbers.data());
    for (std::size_t row = 0; row < size && !ids.types.empty(); ++row) {
      if (ids.types[slice.begin + row] != IdType::kUnsigned) numbers[row] = kNoVertex;
    }
    const Bitmap::View alive = dictionary_.alive_.view();
    for (std::size_t row = 0; row < size; ++row) {
      edges[row].*end_of = numbers[row];
      if (numbers[row] == kNoVertex || !alive[numbers[row]])
        rest[rest_size++] = static_cast<std::uint16_t>(row);
    }
  }

  if (hashed.size() == 0) {
    for (std::size_t i = 0; i < rest_size; ++i) unknown.push_back({task, rest[i], targets});
    return;
  }
  // An id may be in the table although its range has a page by now.
  static_assert(TaskSlices::kMaxRows <= HashedIds::kMaxLookups);
  hashed.find_all(ids, slice.begin, {rest.data(), rest_size}, numbers.data());
  for (std::size_t i = 0; i < rest_size; ++i) {
    edges[rest[i]].*end_of = numbers[i];
    if (numbers[i] == kNoVertex) unknown.push_back({task, rest[i], targets});
  }
}

void Dictionary::Interning::number_on_pages(Buffer<Vertex>& arrived) {
  IdPages& pages = *dictionary_.pages_;
  Buffer<std::uint32_t> without_page;
  parallel_collect(unknown_.size(), kLightGrain, without_page,
                   [&](std::size_t begin, std::size_t end, auto& found) {
                     for (std::size_t i = begin; i < end; ++i) {
                       const Id name = id(unknown_[i]);
                       if (IdPages::pageable(name) && pages.vertex(name.word()) == kNoVertex)
                         found.push_back(static_cast<std::uint32_t>(name.word()));
                     }
                   });
  if (!without_page.empty()) {
    pages.open(without_page, dictionary_.size_ - dictionary_.hashed_->size(), slices_.all());
    dictionary_.follow_pages();
  }

  const std::size_t before = arrived.size();
  parallel_collect(unknown_.size(), kLightGrain, arrived,
                   [&](std::size_t begin, std::size_t end, auto& found) {
                     for (std::size_t i = begin; i < end; ++i) {
                       const Id name = id(unknown_[i]);
                       const Vertex v = IdPages::pageable(name) ? pages.vertex(name.word()) : kNoVertex;
                       vertex(unknown_[i]) = v;
                       if (v != kNoVertex && dictionary_.alive_.claim(v)) found.push_back(v);
                     }
                   });
  if (arrived.size() == before) return;
  dictionary_.size_ += arrived.size() - before;
  Buffer<Mention> left;
  parallel_filter(unknown_, left, [&](Mention mention) { return vertex(mention) == kNoVertex; });
  unknown_.swap(left);
}

/// Numbers go by first mention, since vertices that are named together are often linked.
void Dictionary::Interning::number_by_hash(Buffer<Vertex>& arrived) {
  HashedIds& hashed = *dictionary_.hashed_;
  const std::size_t count = unknown_.size();
  hashes_.resize(count);
  parallel_for(count, kHeavyGrain, [&](std::size_t i) { hashes_[i] = hash_id(id(unknown_[i])); });
  by_shard_.assign(
      count, count > task_size(kHeavyGrain) ? HashedIds::kShards : 1,
      [&](std::size_t i) {
        return Proposal{id(unknown_[i]), hashes_[i], static_cast<std::uint32_t>(i)};
      },
      [&](std::size_t i) { return HashedIds::shard_of(hashes_[i]); });

  hashed.expect();
  Buffer<std::uint32_t> first_mention(count);
  run_tasks(by_shard_.size(), [&](std::size_t shard) {
    const std::span<const Proposal> mine = by_shard_[shard];
    pipeline(
        0, mine.size(),
        [&](std::size_t i) {
          hashed.prefetch_bucket(mine[i].id.type(), mine[i].hash);
          if (mine[i].id.is_text()) prefetch(mine[i].id.text().data());
          prefetch(&first_mention[mine[i].mention]);
        },
        [&](std::size_t i) {
          first_mention[mine[i].mention] = hashed.propose(mine[i].id, mine[i].hash, mine[i].mention);
        });
  });
  Buffer<std::uint32_t> distinct;
  parallel_collect(count, kLightGrain, distinct, [&](std::size_t begin, std::size_t end, auto& found) {
    for (std::size_t i = begin; i < end; ++i) {
      if (first_mention[i] == i) found.push_back(first_mention[i]);
    }
  });

  const std::size_t before = arrived.size();
  dictionary_.pages_->take_shared(distinct.size(), arrived);
  dictionary_.follow_pages();
  dictionary_.size_ += distinct.size();
  hashed.admit(distinct.size(), dictionary_.bound_);
  parallel_ranges(distinct.size(), kHeavyGrain, [&](std::size_t begin, std::size_t end) {
    pipeline(
        begin, end,
        [&](std::size_t i) {
          hashed.prefetch_bucket(id(unknown_[distinct[i]]).type(), hashes_[distinct[i]]);
        },
        [&](std::size_t i) {
          const Vertex v = arrived[before + i];
          hashed.confirm(id(unknown_[distinct[i]]), hashes_[distinct[i]], v);
          dictionary_.alive_.claim(v);
          vertex(unknown_[distinct[i]]) = v;
        });
  });
  parallel_for(count, kLightGrain, [&](std::size_t i) {
    if (first_mention[i] != i) vertex(unknown_[i]) = vertex(unknown_[first_mention[i]]);
  });
}

}  // namespace freshet
