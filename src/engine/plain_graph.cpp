#include "freshet/engine/plain_graph.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace freshet {

std::optional<std::uint32_t> PlainGraph::find(Id id) const {
  for (const Id name : {id, id.resolved()}) {
    const auto place = std::ranges::lower_bound(ids, name);
    if (place != ids.end() && *place == name) return static_cast<std::uint32_t>(place - ids.begin());
  }
  return std::nullopt;
}

std::vector<PlainGraph::Link> PlainGraph::arcs(bool weighted) const {
  std::vector<Link> all;
  for (const Link& edge : edges) {
    const Weight weight = weighted ? edge.weight : 1;
    all.push_back({edge.from, edge.to, weight});
    if (undirected && edge.from != edge.to) all.push_back({edge.to, edge.from, weight});
  }
  return all;
}

std::vector<PlainGraph::Link> PlainGraph::arcs_both_ways(bool weighted) const {
  std::vector<Link> all = arcs(weighted);
  for (std::size_t i = 0; i < edges.size() && !undirected; ++i)
    all.push_back({all[i].to, all[i].from, all[i].weight});
  return all;
}

std::uint32_t Ledger::number(Id id) {
  if (const auto known = numbers_.find(id); known != numbers_.end()) return known->second;
  const auto next = static_cast<std::uint32_t>(names_.size());
  numbers_.emplace(names_.emplace_back(Name{OwnedId(id)}).id.get(), next);
  return next;
}

void Ledger::record(std::span<const RowSlice> rows) {
  for (const RowSlice& slice : rows) {
    for (std::size_t i = slice.begin; i < slice.end; ++i) {
      std::uint32_t from = number(slice.rows->sources[i]);
      std::uint32_t to = number(slice.rows->targets[i]);
      if (undirected_ && to < from) std::swap(from, to);
      const Op op = slice.rows->op(i);
      ++rows_;
      if (op == Op::kAddVertex || op == Op::kReleaseVertex) {
        names_[from].declared = op == Op::kAddVertex;
      } else if (op == Op::kRemoveVertex) {
        names_[from].declared = false;
        names_[from].removed_at = rows_;
      } else {
        entries_.push_back({from, to, slice.rows->weight(i), rows_, op == Op::kRemoveEdge});
      }
    }
  }
}

void Ledger::settle() {
  std::erase_if(entries_, [&](const Entry& entry) {
    return entry.row < names_[entry.from].removed_at || entry.row < names_[entry.to].removed_at;
  });
  const auto pair_of = [](const Entry& entry) { return std::pair(entry.from, entry.to); };
  std::ranges::stable_sort(entries_, {}, pair_of);

  std::size_t kept = 0;
  for (std::size_t next = 0; next < entries_.size();) {
    const Entry first = entries_[next];
    std::multiset<Weight> copies;
    for (; next < entries_.size() && pair_of(entries_[next]) == pair_of(first); ++next) {
      const Weight weight = entries_[next].weight;
      if (!entries_[next].removes) {
        copies.insert(std::isnan(weight) ? 1 : weight);
        continue;
      }
      const auto copy = std::isnan(weight) ? copies.begin() : copies.find(weight);
      if (copy != copies.end()) copies.erase(copy);
    }
    for (const Weight weight : copies) entries_[kept++] = {first.from, first.to, weight, rows_, false};
  }
  entries_.resize(kept);
}

PlainGraph Ledger::graph() {
  settle();
  std::vector<bool> touched(names_.size());
  for (const Entry& entry : entries_) touched[entry.from] = touched[entry.to] = true;
  std::vector<std::pair<Id, std::uint32_t>> alive;
  for (std::uint32_t i = 0; i < names_.size(); ++i) {
    if (touched[i] || names_[i].declared) alive.emplace_back(names_[i].id.get(), i);
  }
  std::ranges::sort(alive);

  PlainGraph plain{.undirected = undirected_};
  std::vector<std::uint32_t> position(names_.size());
  for (const auto& [id, name] : alive) {
    position[name] = static_cast<std::uint32_t>(plain.ids.size());
    plain.ids.push_back(id);
  }
  for (const Entry& entry : entries_) {
    const PlainGraph::Link link{position[entry.from], position[entry.to], entry.weight};
    const bool repeats =
        !plain.edges.empty() && plain.edges.back().from == link.from && plain.edges.back().to == link.to;
    if (!(simple_ && repeats)) plain.edges.push_back(link);
  }
  return plain;
}

}  // namespace freshet
