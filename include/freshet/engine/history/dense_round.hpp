#pragma once

// Rounds in which every vertex computes.

#include <algorithm>
#include <array>
#include <cstdint>

#include "freshet/engine/history/state.hpp"
#include "freshet/traverse/block_scan.hpp"

namespace freshet::history {

/// Forgets all layers, and appends those of round 0.
template <class P>
void first_round(State<P>& state) {
  using Value = typename P::Value;
  state.values.erase(0, state.values.size());
  state.totals.erase(0, state.totals.size());
  state.totals.push_copy();
  state.measures = {0};
  Value* values = state.values.push_flat();
  for_vertex_ranges(state.graph.vertex_bound(), [&](Vertex begin, Vertex end) {
    std::fill(values + begin, values + end, Value{});
    state.graph.alive().for_each(begin, end, [&](Vertex v) {
      state.prepare(v);
      values[v] = state.program.program.initial(state.self(v));
    });
  });
}

struct DenseTally {
  /// The vertices that changed, plus their arcs.
  std::uint64_t volume = 0;
  double measure = 0;

  DenseTally& operator+=(const DenseTally& other) {
    volume += other.volume;
    measure += other.measure;
    return *this;
  }
};

/// Appends the layers of `round`, pulled from the last values. Returns the volume of what changed.
template <class P>
std::uint64_t dense_round(State<P>& state, Round round) {
  using Program = Full<P>;
  using Value = typename Program::Value;
  using Total = typename Program::Total;
  const Flow flow = state.flow(round);
  const Value* before = state.values.flatten(state.values.last());
  Value* after = state.values.push_flat();
  Total* totals = nullptr;
  if constexpr (Program::kStoresTotals) {
    totals = state.totals.push_flat();
  } else {
    state.totals.push_copy();
  }

  const auto run_block = [&](Vertex first, Vertex end, Total& total, DenseTally& tally) {
    const Program& program = state.program;
    const Bitmap::View alive = state.graph.alive().view();
    const bool two_sides = flow.inward().size() == 2;
    BlockScan<Value> one(*flow.inward()[0], first, before);
    BlockScan<Value> other = two_sides ? BlockScan<Value>(*flow.inward()[1], first, before) : one;
    const auto add = [&](const Value& value, Weight weight) {
      Program::Aggregation::add(total, program.contribute(value, weight));
    };
    for (Vertex v = first; v < end; ++v) {
      Program::clear(total);
      one(v, add);
      if (two_sides) other(v, add);
      if constexpr (Program::kStoresTotals) totals[v] = total;
      if (!alive[v]) {
        after[v] = Value{};
        continue;
      }
      tally.measure += program.measure(round, total);
      const Value value = program.apply(state.self(v), total, before[v], round);
      const bool settled = Program::kSteady && program.may_keep(before[v], value);
      after[v] = settled ? before[v] : value;
      tally.volume += settled ? 0 : 1 + flow.fan_out(v);
    }
  };
  const DenseTally all = sum_vertex_ranges(
      state.graph.vertex_bound(), [&](Vertex begin, Vertex end) __attribute__((flatten)) {
        DenseTally tally;
        Total total{};
        for (Vertex first = begin; first < end; first += kBlockSize)
          run_block(first, std::min(end, first + kBlockSize), total, tally);
        return tally;
      });
  state.measures.push_back(all.measure);
  state.edges_processed += flow.arcs();
  return all.volume;
}

}  // namespace freshet::history
