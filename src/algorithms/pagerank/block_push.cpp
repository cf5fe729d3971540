#include "algorithms/pagerank/block_push.hpp"

#include <cmath>

namespace freshet::pagerank {
namespace {

/// Bounds a visit, so that the caller can weigh the work so far against a sweep.
constexpr std::size_t kMostPushes = 2 * kBlockSize;

}  // namespace

void BlockPush::enqueue(Vertex v) {
  queued_[v % kBlockSize] = true;
  queue_[tail_++ % kBlockSize] = v;
}

void BlockPush::push(Vertex v) {
  const Adjacency& out = system_.graph.out();
  const bool first = !sent_[v % kBlockSize];
  sent_[v % kBlockSize] = true;
  Totals change;
  const double amount = system_.residual[v];
  system_.add_mass(v, amount, change);
  const double flow = system_.out_weight[v] > 0 ? system_.damping * amount / system_.out_weight[v] : 0;
  flow_[v] = first ? flow : flow_[v] + flow;

  std::uint64_t inner = 0;
  out.for_each_edge(v, [&, weighted = system_.weighted, threshold = threshold_](Vertex to, Weight weight) {
    if (!same_block(v, to)) return;
    ++inner;
    system_.add_residual(to, weighted ? flow * weight : flow, change);
    if (!touched_[to % kBlockSize]) {
      touched_[to % kBlockSize] = true;
      result_.touched.push_back(to);
    }
    // A hub is pushed only as a seed, whose edges the caller has counted.
    if (std::abs(system_.residual[to]) > threshold && !queued_[to % kBlockSize] &&
        !out.headers()[to].is_hub()) {
      enqueue(to);
      out.prefetch_edges(to);
    }
  });
  result_.change += change;
  result_.inner_edges += 1 + inner;
  if (!first || inner == out.degree(v)) return;
  result_.outer_edges += out.degree(v) - inner;
  result_.senders.push_back(v);
}

void BlockPush::run(std::span<const Vertex> seeds) {
  head_ = tail_ = 0;
  queued_.reset();
  sent_.reset();
  touched_.reset();
  for (const Vertex v : seeds) enqueue(v);
  while (head_ < tail_ && head_ < kMostPushes) {
    const Vertex v = queue_[head_++ % kBlockSize];
    queued_[v % kBlockSize] = false;
    if (std::abs(system_.residual[v]) > threshold_) push(v);
  }
}

}  // namespace freshet::pagerank
