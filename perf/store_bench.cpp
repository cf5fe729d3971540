// The graph alone: ids, both directions of the store, and the net change.

#include <array>

#include "freshet/base/stopwatch.hpp"
#include "workload.hpp"

namespace freshet::bench {
namespace {

void store_load(benchmark::State& state, Shape shape) {
  const GeneratorOptions options = workload(shape);
  Graph graph;
  while (state.KeepRunning()) report(state, load(options, graph), options.edges);
}

void store_mixed(benchmark::State& state, Shape shape) {
  const GeneratorOptions options = workload(shape);
  Graph graph;
  load(options, graph);
  mixed_batches(state, options, graph, nullptr);
}

double apply(const Rows& rows, Graph& graph) {
  const Stopwatch watch;
  graph.stage(std::array{RowSlice{&rows, 0, rows.size()}});
  graph.commit();
  return watch.elapsed_ms();
}

/// One vertex leads to all others of the social graph. Each batch turns some of these edges into copies of
/// others.
void store_hub(benchmark::State& state) {
  constexpr std::uint64_t kMovesInBatch = 500;
  // A prime above every degree, so that its multiples visit each neighbour once, out of order.
  constexpr std::uint64_t kStride = 2'654'435'761;
  const std::uint64_t degree = workload(Shape::kSocial).vertices;
  const auto neighbour = [&](std::uint64_t i) { return 1 + i * kStride % degree; };
  Graph graph;
  Rows rows;
  for (std::uint64_t i = 0; i < degree; ++i) rows.add(0, neighbour(i));
  apply(rows, graph);

  std::uint64_t moved = 0;
  while (state.KeepRunning()) {
    rows.clear();
    for (std::uint64_t i = 0; i < kMovesInBatch; ++i, ++moved) {
      rows.remove(0, neighbour(moved)).add(0, neighbour(moved + degree / 2));
    }
    report(state, apply(rows, graph), rows.size());
  }
}

BENCHMARK_CAPTURE(store_load, social, Shape::kSocial)->Apply(self_timed);
BENCHMARK_CAPTURE(store_load, web, Shape::kWeb)->Apply(self_timed);
BENCHMARK_CAPTURE(store_load, road, Shape::kRoad)->Apply(self_timed);
BENCHMARK_CAPTURE(store_mixed, social, Shape::kSocial)->Apply(batch_sizes);
BENCHMARK_CAPTURE(store_mixed, road, Shape::kRoad)->Apply(batch_sizes);
BENCHMARK(store_hub)->UseManualTime()->Iterations(200)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace freshet::bench
