#pragma once

// The history engine, after Mariappan and Vora's GraphBolt: the result of K synchronous rounds, kept fresh.
//
// It stores each round's totals and values. After a batch it refines them round by round, from the changed
// edges outwards. From the first round that it has not kept, or that is dearer to refine than to compute, it
// runs forward as a fresh run would: on the vertices whose inputs changed since the round before, or on all.
//
// Steps that run once a round are `noinline`, here and in history/: copies would only slow the compiler.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/engine/history/dense_round.hpp"
#include "freshet/engine/history/sparse_round.hpp"
#include "freshet/engine/program_base.hpp"

namespace freshet {

template <HistoryProgram P, class Base = Algorithm>
class History : public ProgramBase<History<P, Base>, Base> {
  using Program = history::Full<P>;

 public:
  using Options = HistoryOptions;
  using Value = typename P::Value;
  using Total = typename Program::Total;
  static constexpr bool kWeighted = Program::kWeighted;
  static constexpr bool kTakesEpsilon = Program::kHasDistance;

  History(Graph& graph, P program, const Options& options = {})
      : options_(options), state_{graph, {std::move(program), options.epsilon}} {
    require_edges(graph);
    if (!(options.epsilon >= 0 && options.epsilon < 1))
      throw Error("epsilon must be at least 0, and below 1", Error::Kind::kWrongCall);
  }

  const P& program() const { return state_.program.program; }
  decltype(auto) self(Vertex v) const { return state_.self(v); }
  /// The value and the total of `v` in the last round.
  const Value& result(Vertex v) const { return state_.values.get(state_.values.last(), v); }
  const Total& total(Vertex v) const { return total(kUntilSettled, v); }
  /// For a program whose rounds differ, the value in the last round but one.
  const Value& result_before(Vertex v) const { return state_.values.get(state_.values.last() - 1, v); }
  /// These are for rounds that are kept, and for the last.
  const Total& total(Round round, Vertex v) const { return state_.totals.get(layer_of(round), v); }
  double measure(Round round) const {
    const double idle = state_.program.full_measure(std::min<Round>(round, program().rounds), {});
    return state_.measures[layer_of(round)] + idle * static_cast<double>(state_.graph.vertex_count());
  }

  void start() override {
    begin_batch();
    restart(true);
  }
  void recompute() override {
    begin_batch();
    restart(false);
  }
  void update(const Delta& delta) override {
    begin_batch();
    const std::uint64_t edits =
        kEditCost * (delta.added.size() + delta.removed.size() + delta.arrived.size());
    if (delta.wholesale) return restart(true);
    if (!keeps_history_ || !worth_refining(1, edits)) return restart(history_may_pay(edits));
    useless_runs_ = 0;
    const Round refined = refine(delta, edits);
    for_each_owned(delta.departed, [&](Vertex v) {
      state_.values.fill(v, {});
      state_.totals.fill(v, {});
    });
    run_forward(refined);
  }

  std::vector<Figure> figures() const override {
    return {{"edges_processed", state_.edges_processed},
            {"rounds_refined", std::uint64_t{rounds_refined_}},
            {"history_bytes", std::uint64_t{bytes()}}};
  }

 protected:
  /// For an algorithm that runs some rounds in its own way: stops after round 0, and counts their edges.
  void prepare_only() {
    begin_batch();
    keeps_history_ = false;
    history::first_round(state_);
  }
  void count_edges(std::uint64_t edges) { state_.edges_processed += edges; }

 private:
  /// In letters: a changed edge is one or two, and both its ends compute.
  static constexpr std::uint64_t kEditCost = 5;
  static constexpr unsigned kRunsPerTry = 8;

  /// A look-up goes back through the pruned layers, so a long history has a flat one now and then.
  static constexpr Round kFlatEvery = 64;

  std::size_t bytes() const { return state_.values.bytes() + state_.totals.bytes(); }
  std::size_t layer_of(Round round) const { return std::min<std::size_t>(round, state_.totals.last()); }
  bool prefers(bool sparse_is_cheaper) const {
    return options_.direction == Direction::kAuto ? sparse_is_cheaper
                                                  : options_.direction == Direction::kPush;
  }

  /// Takes it that the rounds from `round` on would each have this volume, and cost what they last did.
  bool worth_refining(Round round, std::uint64_t volume) const {
    const std::uint64_t dense = state_.dense_cost();
    std::uint64_t refining = 0;
    std::uint64_t computing = state_.graph.vertex_bound();
    for (std::size_t later = round; later < costs_.size(); ++later) {
      refining += state_.sparse_cost(volume);
      computing += std::min(costs_[later], dense);
    }
    return prefers(refining < computing);
  }

  /// Keeping rounds takes time, which a run of batches that are too large to refine would waste. It is tried
  /// again now and then, and when batches shrink. A number of rounds that was asked for is always kept.
  bool history_may_pay(std::uint64_t edits) {
    if (keeps_history_) useless_edits_ = edits;
    if (2 * edits < useless_edits_) useless_runs_ = 0;
    return useless_runs_++ % kRunsPerTry == 0 || options_.history_rounds.has_value();
  }

  [[gnu::noinline]] void begin_batch() {
    state_.grow();
    state_.edges_processed = 0;
    rounds_refined_ = 0;
  }

  [[gnu::noinline]] void restart(bool keep_history) {
    keeps_history_ = keep_history;
    costs_ = {0};
    history::first_round(state_);
    this->touch_everything();
    run_forward(0);
  }

  /// Makes arrivals look as if they had always been there, and lists the vertices that must compute in
  /// every round since they themselves have changed.
  void renew(const Delta& delta) {
    ends_.grow(state_.graph.vertex_bound());
    ends_.clear();
    ends_.add(delta.arrived);
    renewed_.assign(delta.arrived.begin(), delta.arrived.end());
    for_each_owned(delta.arrived, [&](Vertex v) {
      state_.prepare(v);
      state_.values.fill(v, program().initial(state_.self(v)));
    });
    ends_.add_ends(delta.added.edges);
    ends_.add_ends(delta.removed.edges);
    parallel_filter(ends_.vertices().subspan(delta.arrived.size()), renewed_,
                    [&](Vertex v) { return state_.prepare(v); });
  }

  /// Refines the kept rounds for as long as that pays, and returns the last that it did.
  Round refine(const Delta& delta, std::uint64_t edits) {
    const auto kept = static_cast<Round>(costs_.size() - 1);
    if (state_.totals.last() > kept) this->touch_everything();
    forget_after(kept);
    renew(delta);
    Round round = 0;
    sparse_.begin(0, 0);
    while (true) {
      sparse_.include(renewed_);
      sparse_.apply(round - 1, round);
      state_.totals.unprune_if_full(round);
      this->touch(sparse_.affected());
      if (round == kept || !worth_refining(round + 1, edits + sparse_.volume(round + 1))) break;
      // Edges come and go with the old values, and then all edges hear of the new ones.
      sparse_.begin(round + 1, round + 1);
      sparse_.send_edges(delta.added, false, round);
      sparse_.send_edges(delta.removed, true, round);
      sparse_.commit(round);
      sparse_.send_changes();
      rounds_refined_ = ++round;
    }
    sparse_.commit(round);
    if (round < kept) this->touch_everything();
    forget_after(round);
    return round;
  }

  [[gnu::noinline]] void forget_after(Round round) {
    state_.values.erase(round + 1, state_.values.size());
    state_.totals.erase(round + 1, state_.totals.size());
    state_.measures.resize(round + 1);
    costs_.resize(round + 1);
  }

  bool keeps(Round round) const {
    if (!keeps_history_ || costs_.size() != round) return false;
    if (options_.history_rounds) return round <= *options_.history_rounds;
    const std::size_t next = std::size_t{state_.graph.vertex_bound()} * (sizeof(Value) + sizeof(Total));
    return round <= Options::kUsualRounds && bytes() + next <= allowed_memory() / 4;
  }

  /// Computes the rounds after `done`, until the last or until nothing changes.
  void run_forward(Round done) {
    // The volume of the last round's changes, and whether `sparse_` lists them.
    std::uint64_t volume = state_.dense_cost();
    bool listed = Program::kSteady && done > 0 && done < program().rounds && state_.values.is_settling(done);
    if (listed) {
      sparse_.take_differences();
      volume = sparse_.volume(done + 1);
    }
    Round round = done + 1;
    for (; round <= program().rounds && (volume != 0 || round == 1 || !Program::kSteady); ++round) {
      const bool sparse =
          Program::kSteady && round > 1 && prefers(state_.sparse_cost(volume) < state_.dense_cost());
      if (sparse && !listed) sparse_.take_differences();
      if (keeps(round)) costs_.push_back(sparse ? state_.sparse_cost(volume) : ~std::uint64_t{0});
      volume = sparse ? next_sparse(round, volume) : next_dense(round);
      listed = sparse;
      (round - 1) % kFlatEvery == kFlatEvery - 1 ? keep_flat(round - 1) : prune(round - 1);
    }
    if (round > done + 1) prune(round - 1);
    state_.values.shrink();
    state_.totals.shrink();
  }

  void keep_flat(Round round) {
    if (!keeps_history_ || round >= costs_.size()) return;
    state_.values.flatten(round);
    state_.totals.flatten(round);
  }

  [[gnu::noinline]] void prune(Round round) {
    if (!keeps_history_ || round >= costs_.size()) return;
    state_.values.prune_if_settled(round);
    state_.totals.prune_if_settled(round);
  }

  /// Past the cut, only the latest totals and the two latest values stay.
  std::uint64_t next_dense(Round round) {
    this->touch_everything();
    if (round > costs_.size()) {
      state_.values.flatten(state_.values.last());
      state_.values.erase(costs_.size(), state_.values.last());
      state_.totals.erase(costs_.size(), state_.totals.size());
      state_.measures.resize(costs_.size());
    }
    return history::dense_round(state_, round);
  }

  /// Past the cut, the last layer is mended in place.
  std::uint64_t next_sparse(Round round, std::uint64_t volume) {
    const std::size_t from = state_.values.last();
    if (round <= costs_.size()) {
      state_.values.push_copy();
      state_.totals.push_copy();
      state_.measures.push_back(state_.measures.back());
    }
    if (Program::kStoresTotals && volume > state_.graph.vertex_bound() / 8)
      state_.totals.flatten(state_.totals.last());
    sparse_.begin(round, state_.totals.last());
    sparse_.send_changes();
    sparse_.apply(from, state_.values.last());
    sparse_.commit(state_.values.last());
    this->touch(sparse_.affected());
    return sparse_.volume(round + 1);
  }

  Options options_;
  history::State<P> state_;
  history::SparseRound<P> sparse_{state_};
  bool keeps_history_ = false;
  /// For each round that is kept, what it cost to compute.
  std::vector<std::uint64_t> costs_;
  Round rounds_refined_ = 0;
  /// The batches in a row that were too large to refine, and the edits of the last that had a history.
  unsigned useless_runs_ = 0;
  std::uint64_t useless_edits_ = 0;
  Frontier ends_;
  Buffer<Vertex> renewed_;
};

}  // namespace freshet
