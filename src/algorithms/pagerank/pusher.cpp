#include "algorithms/pagerank/pusher.hpp"

#include <algorithm>

namespace freshet::pagerank {

void Pusher::begin() {
  const Vertex bound = system_.graph.vertex_bound();
  flow_.grow(bound);
  for (Frontier* set : {&senders_, &reached_, &touched_}) {
    set->grow(bound);
    set->clear();
  }
}

/// Gives the target of each edge, or with a `sign` of -1 takes from it, what its source sent before the
/// batch.
void Pusher::send_shares(const EdgeList& edges, double sign) {
  const bool undirected = system_.graph.options().undirected;
  const auto send = [&](bool backwards) {
    const auto letter = [&](std::size_t i) -> Letter<double> {
      const Edge edge = backwards ? Edge{edges.edges[i].to, edges.edges[i].from} : edges.edges[i];
      if (backwards && edge.from == edge.to) return {edge.to, 0};
      return {edge.to,
              sign * system_.damping * system_.share(edge.from) * (system_.weighted ? edges.weight(i) : 1)};
    };
    system_.totals += edge_map_.mailbox().deliver(edges.size(), letter, Spread{system_, flow_}, touched_);
  };
  if (edges.size() == 0) return;
  send(false);
  if (undirected) send(true);
}

/// A source whose out-weight changes little keeps its share, by gaining or losing mass, so that its other
/// neighbours notice nothing. Any other keeps its mass, and sends the difference along all its edges.
void Pusher::follow_out_weights(const Delta& delta) {
  Buffer<Vertex> sources;
  for (const EdgeList* list : {&delta.added, &delta.removed}) {
    parallel_collect(list->size(), kLightGrain, sources,
                     [&](std::size_t begin, std::size_t end, auto& found) {
                       for (std::size_t i = begin; i < end; ++i) {
                         found.push_back(list->edges[i].from);
                         if (system_.graph.options().undirected) found.push_back(list->edges[i].to);
                       }
                     });
  }
  reached_.add(sources);
  system_.totals += vertex_map<Totals>(reached_, [&](Vertex v, Totals& change) {
    const double share = system_.share(v);
    const double before = std::exchange(system_.out_weight[v], system_.present_out_weight(v));
    const double after = system_.out_weight[v];
    const bool little = before > 0 && after <= 2 * before && before <= 2 * after;
    if (little) system_.add_mass(v, share * after - system_.mass[v], change);
    flow_[v] = little ? 0 : system_.damping * (system_.share(v) - share);
  });
  touched_.add(reached_.vertices());
  senders_.add_if(reached_.vertices(), [&](Vertex v) { return flow_[v] != 0; });
  spread();
}

void Pusher::absorb_edges(const Delta& delta) {
  send_shares(delta.removed, -1);
  send_shares(delta.added, 1);
  follow_out_weights(delta);
}

/// Sends the flow of `senders_`, which it empties, and leaves the receivers in `reached_`.
void Pusher::spread() {
  reached_.clear();
  if (senders_.empty()) return;
  system_.totals += edge_map_(senders_, Spread{system_, flow_}, reached_);
  touched_.add(reached_.vertices());
  senders_.clear();
}

bool Pusher::push_above(double threshold, std::uint64_t& allowance) {
  const auto above = [&](Vertex v) { return std::abs(system_.residual[v]) > threshold; };
  for (senders_.add_if(touched_.vertices(), above); !senders_.empty();
       senders_.add_if(reached_.vertices(), above)) {
    const std::uint64_t cost = senders_.size() + edge_map_.volume(senders_);
    if (cost > allowance) {
      senders_.clear();
      return false;
    }
    allowance -= cost;
    system_.totals += vertex_map<Totals>(senders_, [&](Vertex v, Totals& change) {
      const double amount = system_.residual[v];
      system_.add_mass(v, amount, change);
      flow_[v] = system_.out_weight[v] > 0 ? system_.damping * amount / system_.out_weight[v] : 0;
    });
    spread();
  }
  return true;
}

double Pusher::largest_residual() const {
  struct Largest {
    double value = 0;
    void operator+=(Largest other) { value = std::max(value, other.value); }
  };
  return vertex_map<Largest>(touched_,
                             [&](Vertex v, Largest& most) { most += {std::abs(system_.residual[v])}; })
      .value;
}

}  // namespace freshet::pagerank
