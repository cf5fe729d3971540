#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "freshet/base/function_ref.hpp"
#include "freshet/engine/history/state.hpp"
#include "freshet/traverse/mailbox.hpp"

namespace freshet::history {

/// A round that mends a layer after some of its inputs have changed. That serves both to refine a round
/// after a batch, and to get the next round from a copy of the last.
///
/// Call `begin`, then the `send` methods and `include`, and then `apply`.
template <HistoryProgram P>
class SparseRound {
  using Program = Full<P>;
  using Aggregation = typename Program::Aggregation;
  using Value = typename Program::Value;
  using Term = typename Program::Term;
  using Total = typename Program::Total;

 public:
  explicit SparseRound(State<P>& state) : state_(state) {}

  /// The vertices that computed last.
  std::span<const Vertex> affected() const { return affected_.vertices(); }
  bool has_changes() const { return !changes_.empty(); }
  /// The vertices that changed, plus their arcs in `round`.
  std::uint64_t volume(Round round) const {
    const Flow flow = state_.flow(round);
    return parallel_sum(
        Items(changes_, &Change::vertex), kHeavyGrain, [&](std::size_t begin, std::size_t end) {
          std::uint64_t sum = end - begin;
          pipeline(
              begin, end, [&](std::size_t i) { flow.outward()[0]->prefetch_header(changes_[i].vertex); },
              [&](std::size_t i) { sum += flow.fan_out(changes_[i].vertex); });
          return sum;
        });
  }

  /// Takes as the changes those from the last layer but one to the last.
  void take_differences() {
    const std::size_t layer = state_.values.last();
    Buffer<Vertex> vertices;
    state_.values.list_differences(layer, vertices);
    changes_.resize(vertices.size());
    parallel_for(Items(vertices), kLightGrain, [&](std::size_t i) {
      changes_[i] = {vertices[i], state_.values.get(layer - 1, vertices[i]),
                     state_.values.get(layer, vertices[i])};
    });
  }

  /// Starts on `round`, whose totals lie in `layer`.
  [[gnu::noinline]] void begin(Round round, std::size_t layer) {
    round_ = round;
    layer_ = layer;
    tally_ = {};
    affected_.grow(state_.graph.vertex_bound());
    affected_.clear();
    worn_.grow(state_.graph.vertex_bound());
  }

  /// Adds or retracts the terms of `edges`, as the values in `layer` make them.
  void send_edges(const EdgeList& edges, bool retract, std::size_t layer) {
    const Flow flow = state_.flow(round_);
    post(Items(edges.edges, &Edge::from), [&](std::size_t begin, std::size_t end, Buffer<Mail>& mail) {
      pipeline(
          begin, end,
          [&](std::size_t i) {
            flow.for_each_arc(edges.edges[i], [&](Edge arc) { state_.values.prefetch(layer, arc.from); });
          },
          [&](std::size_t i) {
            flow.for_each_arc(edges.edges[i], [&](Edge arc) {
              mail.push_back({arc.to, update(state_.values.get(layer, arc.from), edges.weight(i), retract)});
            });
          });
    });
  }

  /// Tells the neighbours of the vertices that changed.
  void send_changes() {
    const Flow flow = state_.flow(round_);
    post(Items(changes_, &Change::vertex), [&](std::size_t begin, std::size_t end, Buffer<Mail>& mail) {
      Flow::for_each_edge(
          flow.outward(), begin, end, [&](std::size_t i) { return changes_[i].vertex; },
          [&](std::size_t i, Vertex to, Weight weight) {
            const Change& change = changes_[i];
            if constexpr (Shifting<Aggregation>) {
              mail.push_back({to, Aggregation::difference(state_.program.contribute(change.after, weight),
                                                          state_.program.contribute(change.before, weight))});
            } else {
              mail.push_back({to, update(change.after, weight, false)});
              if (Program::kStoresTotals) mail.push_back({to, update(change.before, weight, true)});
            }
          });
    });
    if (!Program::kRemembers) return;
    Buffer<Vertex> changed(changes_.size());
    parallel_for(changed.size(), kLightGrain, [&](std::size_t i) { changed[i] = changes_[i].vertex; });
    include(changed);
  }

  /// Has `vertices` compute, whether or not they got a term. Call it after the last `send`.
  void include(std::span<const Vertex> vertices) {
    const std::size_t before = affected_.size();
    affected_.add(vertices);
    if constexpr (Program::kMeasures) tally_.measure_gone += measure_of(affected().subspan(before));
  }

  /// Has the affected vertices compute from the values in layer `from`. Those that then differ from layer
  /// `into` are the new changes, which `commit` writes there.
  void apply(std::size_t from, std::size_t into) {
    const Flow flow = state_.flow(round_);
    owners_ = Owners(affected_.size());
    group_by_owner(affected(), owners_, by_owner_);
    if (outcomes_.size() < owners_.size()) outcomes_.resize(owners_.size());
    owners_.run([&](std::size_t group) {
      const std::span<const Vertex> mine = by_owner_[group];
      Outcome& outcome = outcomes_[group];
      outcome.changes.clear();
      outcome.tally = {};
      Total scratch{};
      pipeline(
          0, mine.size(),
          [&](std::size_t i) {
            state_.prefetch_self(mine[i]);
            state_.totals.prefetch(layer_, mine[i]);
            state_.values.prefetch(into, mine[i]);
          },
          [&](std::size_t i) {
            state_.totals.prefetch_again(layer_, mine[i]);
            state_.values.prefetch_again(into, mine[i]);
          },
          [&](std::size_t i) {
            const Value value = compute(flow, from, mine[i], scratch, outcome.tally);
            const Value& held = state_.values.get(into, mine[i]);
            if (!state_.program.may_keep(held, value)) outcome.changes.push_back({mine[i], held, value});
          });
    });
    changes_.clear();
    append_parts(
        owners_.size(), changes_, [&](std::size_t group) -> auto& { return outcomes_[group].changes; });
    for (std::size_t group = 0; group < owners_.size(); ++group) tally_ += outcomes_[group].tally;
    state_.edges_processed += tally_.edges;
    if constexpr (Program::kMeasures) settle_measure();
  }

  [[gnu::noinline]] void commit(std::size_t into) {
    owners_.run([&](std::size_t group) {
      const Buffer<Change>& mine = outcomes_[group].changes;
      pipeline(
          0, mine.size(), [&](std::size_t i) { state_.values.prefetch(into, mine[i].vertex); },
          [&](std::size_t i) { state_.values.set(into, mine[i].vertex, mine[i].after); });
    });
    state_.values.unprune_if_full(into);
  }

 private:
  struct Change {
    Vertex vertex;
    Value before;
    Value after;
  };

  struct Step {
    Term term;
    bool retract;
  };
  struct Nudge {};
  /// A difference, a term to add or retract, or the bare news that the total must be pulled again.
  using Update = std::conditional_t<Shifting<Aggregation>, Term,
                                    std::conditional_t<Program::kStoresTotals, Step, Nudge>>;
  using Mail = Letter<Update>;

  struct Counts {
    std::uint64_t edges = 0;
    double measure_gone = 0;
    double measure_come = 0;

    Counts& operator+=(const Counts& other) {
      edges += other.edges;
      measure_gone += other.measure_gone;
      measure_come += other.measure_come;
      return *this;
    }
  };

  struct alignas(64) Outcome {
    Buffer<Change> changes;
    Counts tally;
  };

  struct Receiver {
    using Message = Update;
    using Tally = Counts;

    SparseRound& round;

    void prefetch(Vertex v) const {
      round.state_.totals.prefetch(round.layer_, v);
      round.state_.totals.prefetch_again(round.layer_, v);
    }
    bool receive([[maybe_unused]] Vertex v, [[maybe_unused]] const Update& update, Counts& tally) const {
      ++tally.edges;
      if constexpr (Program::kStoresTotals) round.mend(v, update, tally);
      return true;
    }
  };

  Update update([[maybe_unused]] const Value& value, [[maybe_unused]] Weight weight,
                [[maybe_unused]] bool retract) const {
    if constexpr (Shifting<Aggregation>) {
      const Term term = state_.program.contribute(value, weight);
      return retract ? Aggregation::difference(Term{}, term) : term;
    } else if constexpr (Program::kStoresTotals) {
      return {state_.program.contribute(value, weight), retract};
    } else {
      return {};
    }
  }

  /// Not a template, so that the delivery is compiled once. `write` is called once for many senders.
  [[gnu::noinline]] void post(Items senders,
                              FunctionRef<void(std::size_t, std::size_t, Buffer<Mail>&)> write) {
    salt_ += 0x9e3779b97f4a7c15U;
    tally_ += mailbox_.post(senders, write, Receiver{*this}, affected_);
  }

  void mend(Vertex v, const Update& update, Counts& tally) {
    Total total = state_.totals.get(layer_, v);
    if (Program::kMeasures && !affected_.contains(v))
      tally.measure_gone += state_.program.measure(round_, total);
    bool sound = true;
    if constexpr (Shifting<Aggregation>) {
      sound = Aggregation::shift(total, update);
    } else if (update.retract) {
      sound = Aggregation::retract(total, update.term);
    } else {
      Aggregation::add(total, update.term);
    }
    // A draw stands in for a count of the changes to each total, and so keeps rounding from adding up.
    if constexpr (kLifetimeOf<Aggregation> != 0) {
      const std::uint64_t draw = (salt_ ^ (std::uint64_t{v} << 32 | tally.edges)) * 0xd6e8feb86659fd93U;
      sound = sound && draw > ~std::uint64_t{0} / kLifetimeOf<Aggregation>;
    }
    sound ? state_.totals.set(layer_, v, total) : worn_.set(v);
  }

  Value compute(const Flow& flow, std::size_t from, Vertex v, Total& scratch, Counts& tally) {
    if (round_ == 0) return state_.program.program.initial(state_.self(v));
    const Total* total = &scratch;
    if constexpr (Program::kStoresTotals) {
      if (worn_[v]) {
        worn_.reset(v);
        tally.edges += state_.pull(flow, from, v, scratch);
        state_.totals.set(layer_, v, scratch);
      }
      total = &state_.totals.get(layer_, v);
    } else {
      tally.edges += state_.pull(flow, from, v, scratch);
    }
    tally.measure_come += state_.program.measure(round_, *total);
    return state_.program.apply(state_.self(v), *total,
                                Program::kRemembers ? state_.values.get(from, v) : Value{}, round_);
  }

  double measure_of(std::span<const Vertex> vertices) const {
    return parallel_sum(Items(vertices), kHeavyGrain, [&](std::size_t begin, std::size_t end) {
      double sum = 0;
      for (std::size_t i = begin; i < end; ++i)
        sum += state_.program.measure(round_, state_.totals.get(layer_, vertices[i]));
      return sum;
    });
  }

  void settle_measure() {
    double& measure = state_.measures[layer_];
    measure += tally_.measure_come;
    if (Sum<double>::retract(measure, tally_.measure_gone)) return;
    measure = sum_vertex_ranges(state_.graph.vertex_bound(), [&](Vertex begin, Vertex end) {
      double sum = 0;
      state_.graph.alive().for_each(
          begin, end, [&](Vertex v) { sum += state_.program.measure(round_, state_.totals.get(layer_, v)); });
      return sum;
    });
  }

  State<P>& state_;
  Round round_ = 0;
  std::size_t layer_ = 0;
  Counts tally_;
  std::uint64_t salt_ = 0;

  Buffer<Change> changes_;
  Frontier affected_;
  /// Those of `affected_` whose totals must be pulled again.
  Bitmap worn_;
  Mailbox<Receiver> mailbox_;
  Owners owners_{0};
  Groups<Vertex> by_owner_;
  std::vector<Outcome> outcomes_;
};

}  // namespace freshet::history
