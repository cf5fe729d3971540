#include "algorithms/census.hpp"

#include <algorithm>

#include "freshet/runtime/atomics.hpp"

namespace freshet {
namespace {

/// One thread follows the vertices that moved, unless they are one in this many for each thread.
constexpr std::size_t kVerticesPerMove = 8;

}  // namespace

void Census::follow(const Touched& touched, FunctionRef<Vertex(Vertex)> label) {
  counted_.grow(graph_.vertex_bound());
  members_.grow(graph_.vertex_bound());
  if (touched.everything) return count_all(label);
  const auto due = [&](Vertex v) { return graph_.alive()[v] ? label(v) + 1 : 0; };
  Buffer<Vertex> moved;
  parallel_filter(touched.vertices, moved, [&](Vertex v) { return counted_[v] != due(v); });
  if (moved.size() > kHeavyGrain && moved.size() * kVerticesPerMove * thread_count() > graph_.vertex_bound())
    return count_all(label);
  for (const Vertex v : moved) {
    if (counted_[v] != 0) leave(counted_[v] - 1);
    if ((counted_[v] = due(v)) != 0) join(counted_[v] - 1);
  }
}

void Census::join(Vertex label) {
  const Vertex size = ++members_[label];
  if (size == of_size_.size()) of_size_.push_back(0);
  ++of_size_[size];
  size == 1 ? void(++groups_) : void(--of_size_[size - 1]);
  largest_ = std::max(largest_, size);
}

void Census::leave(Vertex label) {
  const Vertex size = members_[label]--;
  if (--of_size_[size] == 0 && size == largest_) --largest_;
  size == 1 ? void(--groups_) : void(++of_size_[size - 1]);
}

void Census::count_all(FunctionRef<Vertex(Vertex)> label) {
  const Vertex bound = graph_.vertex_bound();
  for_vertex_ranges(bound, [&](Vertex begin, Vertex end) {
    std::fill(&members_[begin], &members_[begin] + (end - begin), 0);
    for (Vertex v = begin; v < end; ++v) counted_[v] = graph_.alive()[v] ? label(v) + 1 : 0;
  });
  for_vertex_ranges(bound, [&](Vertex begin, Vertex end) {
    // A small cache gathers the counts, so that threads do not fight over that of a giant group.
    std::array<std::pair<Vertex, Vertex>, 64> cache{};
    const auto flush = [&](const auto& entry) {
      if (entry.first != 0) add_relaxed(members_[entry.first - 1], entry.second);
    };
    for (Vertex v = begin; v < end; ++v) {
      auto& entry = cache[counted_[v] % cache.size()];
      if (entry.first != counted_[v]) flush(std::exchange(entry, {counted_[v], 0}));
      ++entry.second;
    }
    std::ranges::for_each(cache, flush);
  });
  Buffer<Vertex> sizes;
  collect_vertex_ranges(bound, sizes, [&](Vertex begin, Vertex end, Buffer<Vertex>& found) {
    std::copy_if(&members_[begin], &members_[begin] + (end - begin), std::back_inserter(found),
                 [](Vertex size) { return size != 0; });
  });
  groups_ = sizes.size();
  largest_ = sizes.empty() ? 0 : std::ranges::max(sizes);
  of_size_.assign(largest_ + 1, 0);
  for (const Vertex size : sizes) ++of_size_[size];
}

}  // namespace freshet
