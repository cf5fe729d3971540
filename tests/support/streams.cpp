#include "support/streams.hpp"

#include <cmath>
#include <utility>

namespace freshet::test {

RandomStream::RandomStream(Story& story, Topology topology, Weights weights, std::uint64_t seed)
    : story_(story), weights_(weights), random_(seed) {
  lay_out(topology);
}

void RandomStream::lay_out(Topology topology) {
  const Node nodes = story_.names().size();
  const auto side = static_cast<Node>(std::sqrt(nodes));
  const auto join = [&](Node from, Node to) {
    if (to < nodes) absent_.push_back(add(from, to));
  };
  const auto scatter = [&](int count) {
    for (int i = 0; i < count; ++i) absent_.push_back({Op::kAddEdge, any_node(), any_node()});
  };
  for (Node node = 0; node < nodes; ++node) {
    switch (topology) {
      case Topology::kRandom:
        scatter(1);
        break;
      case Topology::kCrowded:
        scatter(8);
        break;
      case Topology::kLattice:
        if ((node + 1) % side != 0) join(node, node + 1);
        if (below(3) != 0) join(node, node + side);
        break;
      case Topology::kPath:
        join(node, node + 1);
        break;
      case Topology::kStar:
        join(0, node);
        if (node % 3 != 0) join(node, 0);
        break;
      case Topology::kHubs:
        join(nodes / 2, any_node());
        join(any_node(), nodes - 1);
        join(1, node % 4);
        scatter(node % 2 == 0 ? 1 : 0);
        break;
    }
  }
}

Weight RandomStream::any_weight() {
  if (weights_ == Weights::kNone || below(5) == 0) return kNoWeight;
  if (weights_ == Weights::kFew) return static_cast<Weight>(below(4));
  return below(8) == 0 ? 0 : 3 * std::pow(10.0, static_cast<double>(below(200)) - 100);
}

Change RandomStream::take(std::vector<Change>& pool) {
  std::swap(pool[below(pool.size())], pool.back());
  const Change taken = pool.back();
  pool.pop_back();
  return taken;
}

Change RandomStream::insertion() {
  Change change = absent_.empty() ? Change{Op::kAddEdge, any_node(), any_node()} : take(absent_);
  change.weight = any_weight();
  return present_.emplace_back(change);
}

Change RandomStream::deletion() {
  Change change = absent_.emplace_back(take(present_));
  change.op = Op::kRemoveEdge;
  if (below(2) == 0) change.weight = kNoWeight;
  if (story_.options().undirected && below(2) == 0) std::swap(change.from, change.to);
  return change;
}

void RandomStream::append_rows(Batch& batch) {
  const bool deletes = !story_.options().insert_only && !present_.empty();
  const std::size_t lot = below(100);
  if (lot < 2) return batch.push_back(declare(any_node()));
  if (lot < 8 && !present_.empty()) {
    // A copy, a reversed edge or a loop, in place of an edge that is absent.
    const Change model = present_[below(present_.size())];
    if (!absent_.empty() && deletes) take(absent_);
    const Change twin = lot < 5 ? model : add(model.to, lot < 7 ? model.from : model.to);
    return batch.push_back(present_.emplace_back(add(twin.from, twin.to, any_weight())));
  }
  if (lot < 48 || !deletes) return batch.push_back(insertion());
  if (lot < 92) return batch.push_back(deletion());
  if (lot < 94) return batch.push_back({Op::kRemoveEdge, any_node(), any_node(), any_weight()});
  if (lot < 96) return batch.push_back(drop(any_node()));
  // An edge that goes and comes back, or is deleted too early and then comes, or comes and goes.
  const Change model = present_[below(present_.size())];
  const Node to = lot < 98 ? model.to : any_node();
  Change first = cut(model.from, to, model.weight);
  Change second = add(model.from, to, model.weight);
  if (lot == 99) std::swap(first, second);
  if (lot == 98) present_.push_back(second);
  batch.insert(batch.end(), {first, second});
}

RandomStream& RandomStream::load(double share) {
  Batch batch(static_cast<std::size_t>(share * static_cast<double>(absent_.size())));
  for (Change& change : batch) change = insertion();
  story_.then(batch);
  return *this;
}

RandomStream& RandomStream::churn(std::size_t batches, std::size_t rows) {
  for (std::size_t i = 0; i < batches; ++i) {
    // Rows about vertices may send a batch down another path, so half the batches have none.
    const bool edges_only = below(2) == 0;
    Batch batch;
    while (batch.size() < rows) {
      append_rows(batch);
      const Op last = batch.back().op;
      if (edges_only && (last == Op::kAddVertex || last == Op::kRemoveVertex)) batch.pop_back();
    }
    story_.then(batch);
  }
  return *this;
}

RandomStream& RandomStream::delete_and_restore() {
  Batch removal;
  Batch restoration;
  for (const Link& copy : story_.oracle().copies()) {
    removal.push_back(cut(copy.from, copy.to));
    restoration.push_back(add(copy.from, copy.to, weights_ == Weights::kNone ? kNoWeight : copy.weight));
  }
  story_.then(removal);
  Batch stragglers;
  for (Node node = 0; node < story_.names().size(); ++node) {
    if (story_.steps().back().graph.exists[node]) stragglers.push_back(drop(node));
  }
  story_.then(stragglers).then(restoration);
  return *this;
}

RandomStream& RandomStream::tour() {
  const std::size_t edges = absent_.size();
  load(0.9).churn(2, edges / 50 + 2).churn(4, 1).churn(3, 10).churn(2, edges / 8).churn(1, edges).churn(3, 3);
  if (!story_.options().insert_only) delete_and_restore();
  return churn(2, 20).load(1).churn(2, 5);
}

}  // namespace freshet::test
