#include "algorithms/wcc/rings.hpp"

#include <utility>

namespace freshet::wcc {

void Rings::prepare(std::span<const Vertex> arrived) {
  next_.grow(graph_.vertex_bound());
  for (const Vertex v : arrived) next_[v] = v;
  if (std::exchange(valid_, true)) return;
  graph_.alive().for_each(0, graph_.vertex_bound(), [&](Vertex v) { next_[v] = v; });
  graph_.alive().for_each(0, graph_.vertex_bound(), [&](Vertex v) {
    std::swap(next_[v], next_[components_[components_.find(v)].label]);
  });
}

void Rings::settle(std::span<const Handle> merged, Touched& touched) {
  // A ring is known by its label, so note those of the records that took others in, before they change.
  components_.flatten(merged);
  Buffer<Components::Record> hosts(merged.size());
  parallel_for(merged.size(), kHeavyGrain,
               [&](std::size_t i) { hosts[i] = components_[components_[merged[i]].link]; });
  components_.settle(merged);

  for (std::size_t i = 0; i < merged.size() && !touched.everything; ++i) {
    const Components::Record& guest = components_[merged[i]];
    const Components::Record& renamed = components_[guest.link].label == guest.label ? hosts[i] : guest;
    touched.everything = components_.is_large(renamed);
    for (Vertex v = renamed.label, left = renamed.size; left > 0 && !touched.everything; v = next_[v], --left)
      touched.vertices.push_back(v);
  }
  for (std::size_t i = 0; i < merged.size(); ++i)
    std::swap(next_[components_[merged[i]].label], next_[hosts[i].label]);
}

}  // namespace freshet::wcc
