#pragma once

// The monotone engine, after Vora, Gupta and Xu's KickStarter: the best value over all paths, kept fresh.
//
// Each vertex records the neighbour that its value came from. Deleting any other edge changes nothing.
// Deleting that one trims the values that depended on it to what the remaining neighbours offer. Then
// better values spread, from there and from the new edges.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "freshet/engine/monotone/spreader.hpp"
#include "freshet/engine/monotone/trimmer.hpp"
#include "freshet/engine/program_base.hpp"

namespace freshet {

struct MonotoneOptions {
  /// `kPush` also never gives up on trimming.
  Direction direction = Direction::kAuto;
};

template <MonotoneProgram P, class Base = Algorithm>
class Monotone : public ProgramBase<Monotone<P, Base>, Base> {
  using Tree = monotone::Tree<P>;

 public:
  using Options = MonotoneOptions;
  using Value = typename P::Value;
  static constexpr bool kWeighted = Tree::kWeighted;

  Monotone(Graph& graph, P program, const Options& options = {})
      : options_(options), tree_{graph, std::move(program)}, spreader_(tree_, options.direction) {
    require_edges(graph);
  }

  const P& program() const { return tree_.program; }
  const Value& result(Vertex v) const { return tree_.nodes[v].value; }
  std::uint64_t reached_count() const { return static_cast<std::uint64_t>(tree_.reached); }

  /// Of the neighbours that bring `v` its value in the fewest hops, that with the smallest id, or
  /// `kNoVertex` if its value is its own. It is looked for at each call, among the edges of `v`.
  Vertex predecessor(Vertex v) const {
    Vertex best = tree_.nodes[v].parent;
    if (best == v) return kNoVertex;
    for (const Adjacency* side : tree_.flow.inward()) {
      side->any_run(v, [&](Run run) {
        pipeline(
            0, run.size(), [&](std::size_t i) { tree_.nodes.prefetch(run.neighbours[i]); },
            [&](std::size_t i) {
              const Vertex from = run.neighbours[i];
              if (from != best && tree_.supports(from, v, run.weight(i)) &&
                  tree_.graph.ids().less(from, best))
                best = from;
            });
        return false;
      });
    }
    return best;
  }

  void start() override { recompute(); }

  void recompute() override {
    tree_.edges_processed = 0;
    restart();
  }

  void update(const Delta& delta) override {
    tree_.edges_processed = 0;
    const std::uint64_t edits = delta.added.size() + delta.removed.size();
    if (delta.wholesale || delta.added.size() > budget() || waits(edits)) return restart();
    if (repair(delta)) {
      next_wait_ /= 2;
      return;
    }
    failed_edits_ = edits;
    wait_ = std::exchange(next_wait_, std::clamp(4 * next_wait_, kFirstWait, kLongestWait));
    restart();
  }

  std::vector<Figure> figures() const override { return {{"edges_processed", tree_.edges_processed}}; }

 protected:
  /// A change to it must leave alone the values of the vertices that are already there.
  P& changeable_program() { return tree_.program; }
  /// From now on, a vertex also counts as touched if only its `predecessor` may have changed.
  void report_predecessors() { reports_predecessors_ = true; }

 private:
  /// After trimming has been given up twice in a row, so many batches like that one are not tried.
  static constexpr unsigned kFirstWait = 4;
  static constexpr unsigned kLongestWait = 64;
  static constexpr std::uint64_t kLeastBudget = 4096;

  /// The edges that trimming may look at. What follows it costs twice as much again.
  std::uint64_t budget() const {
    if (options_.direction == Direction::kPush) return std::numeric_limits<std::uint64_t>::max();
    const auto vertices = static_cast<double>(tree_.graph.vertex_count() + 1);
    // Without weights, pulling skips most edges of a well connected graph.
    const double all = static_cast<double>(tree_.flow.arcs()) / (kWeighted ? 1 : 8) + 3 * vertices;
    return kLeastBudget + static_cast<std::uint64_t>(
                              (all * static_cast<double>(tree_.reached) / vertices + vertices / 4) / 5);
  }

  bool waits(std::uint64_t edits) {
    if (wait_ == 0 || 4 * edits < failed_edits_) return false;
    --wait_;
    return true;
  }

  void grow() {
    tree_.nodes.grow_for_use(tree_.graph.vertex_bound());
    work_.grow(tree_.graph.vertex_bound());
  }

  void restart() {
    grow();
    this->touch_everything();
    Buffer<Vertex> seeds;
    collect_vertex_ranges(tree_.graph.vertex_bound(), seeds,
                          [&](Vertex begin, Vertex end, Buffer<Vertex>& found) {
                            tree_.graph.alive().for_each(begin, end, [&](Vertex v) {
                              if (tree_.is_reached((tree_.nodes[v] = tree_.root(v)).value))
                                found.push_back(v);
                            });
                          });
    tree_.reached = static_cast<std::int64_t>(seeds.size());
    spreader_.spread(seeds, nullptr);
    count_hops_again(nullptr);
  }

  bool repair(const Delta& delta) {
    grow();
    parallel_for(delta.arrived.size(), kHeavyGrain,
                 [&](std::size_t i) { tree_.nodes[delta.arrived[i]] = tree_.root(delta.arrived[i]); });
    tree_.reached += count_reached(delta.arrived);

    Touched* touched = this->touched();
    const bool ties = reports_predecessors_ && touched != nullptr;
    if (ties) touch_supported(delta.removed);
    work_.add_found(delta.removed.size(), batch_grain(delta.removed.size()),
                    [&](std::size_t begin, std::size_t end, const auto& add) {
                      for_each_arc(delta.removed, begin, end, [&](Edge arc, Weight) {
                        if (tree_.nodes[arc.to].parent == arc.from && arc.from != arc.to) add(arc.to);
                      });
                    });
    tree_.edges_processed += delta.removed.size();
    if (!trimmer_.trim(work_, budget())) return false;
    if (ties) touch_supported(trimmer_.lost());

    const std::size_t first_moved = touched == nullptr ? 0 : touched->vertices.size();
    trimmer_.refill(false, work_);
    spreader_.offer_along(delta.added, work_);
    this->touch(trimmer_.lost());
    this->touch(work_.vertices());
    spread_work(touched);
    count_hops_again(touched);
    tree_.reached -= count_reached(delta.departed);
    if (ties) {
      touch_supported(Buffer<Vertex>(touched->vertices.begin() + static_cast<std::ptrdiff_t>(first_moved),
                                     touched->vertices.end()));
      touch_supported(delta.added);
    }
    return true;
  }

  void spread_work(Touched* touched) {
    spreader_.spread(work_.vertices(), touched);
    work_.clear();
  }

  /// Makes the hops exact, so that they do not depend on the order in which values came.
  void count_hops_again(Touched* touched) {
    spreader_.take_stretched(work_);
    if (work_.empty()) return;
    trimmer_.trim(work_, std::numeric_limits<std::uint64_t>::max());
    if (touched != nullptr) touched->add(trimmer_.lost());
    trimmer_.refill(true, work_);
    spread_work(nullptr);
  }

  std::int64_t count_reached(std::span<const Vertex> vertices) const {
    return parallel_sum(vertices.size(), kHeavyGrain, [&](std::size_t begin, std::size_t end) {
      return std::count_if(vertices.data() + begin, vertices.data() + end,
                           [&](Vertex v) { return tree_.is_reached(result(v)); });
    });
  }

  template <class Visit>
  void for_each_arc(const EdgeList& edges, std::size_t begin, std::size_t end, const Visit& visit) const {
    pipeline(
        begin, end,
        [&](std::size_t i) {
          tree_.flow.for_each_arc(edges.edges[i], [&](Edge arc) { tree_.nodes.prefetch(arc.to); });
        },
        [&](std::size_t i) {
          tree_.flow.for_each_arc(edges.edges[i], [&](Edge arc) { visit(arc, edges.weight(i)); });
        });
  }

  /// These touch the vertices that have a candidate for their predecessor among `edges`, or `senders`.
  void touch_supported(const EdgeList& edges) {
    parallel_collect(edges.size(), kHeavyGrain, this->touched()->vertices,
                     [&](std::size_t begin, std::size_t end, Buffer<Vertex>& found) {
                       for_each_arc(edges, begin, end, [&](Edge arc, Weight weight) {
                         if (tree_.ties(arc.from, arc.to, weight)) found.push_back(arc.to);
                       });
                     });
  }
  void touch_supported(std::span<const Vertex> senders) {
    parallel_collect(senders.size(), kHeavyGrain, this->touched()->vertices,
                     [&](std::size_t begin, std::size_t end, Buffer<Vertex>& found) {
                       Flow::for_each_edge(
                           tree_.flow.outward(), begin, end, [&](std::size_t i) { return senders[i]; },
                           [&](std::size_t i, Vertex to, Weight weight) {
                             if (tree_.ties(senders[i], to, weight)) found.push_back(to);
                           });
                     });
  }

  Options options_;
  Tree tree_;
  monotone::Trimmer<P> trimmer_{tree_};
  monotone::Spreader<P> spreader_;
  /// The orphans, and later the vertices that have a value to spread.
  Frontier work_;
  bool reports_predecessors_ = false;

  std::uint64_t failed_edits_ = 0;
  unsigned wait_ = 0;
  unsigned next_wait_ = 0;
};

}  // namespace freshet
