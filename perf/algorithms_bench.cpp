// Each algorithm's own time, without the store's.

#include <memory>
#include <string>

#include "freshet/algorithms/pagerank.hpp"
#include "freshet/algorithms/wcc.hpp"
#include "freshet/base/stopwatch.hpp"
#include "workload.hpp"

namespace freshet::bench {
namespace {

using Make = std::unique_ptr<Algorithm> (*)(Graph&);

std::unique_ptr<Algorithm> make_wcc(Graph& graph) { return std::make_unique<Wcc>(graph); }

std::unique_ptr<Algorithm> make_pagerank(Graph& graph) {
  return std::make_unique<PageRank>(graph, PageRank::Options{.tolerance = 1e-4});
}

/// `compute` is `recompute`, which gives the result alone, or `start`, which also prepares for changes.
void from_nothing(benchmark::State& state, Make make, Shape shape, void (Algorithm::*compute)()) {
  Graph graph;
  load(workload(shape), graph);
  while (state.KeepRunning()) {
    const Stopwatch watch;
    const auto algorithm = make(graph);
    (*algorithm.*compute)();
    report(state, watch.elapsed_ms(), graph.edge_count());
  }
}

void mixed(benchmark::State& state, Make make, Shape shape) {
  const GeneratorOptions options = workload(shape);
  Graph graph;
  load(options, graph);
  const auto algorithm = make(graph);
  algorithm->start();
  mixed_batches(state, options, graph, algorithm.get());
}

bool register_benchmarks(const std::string& algorithm, Make make) {
  for (const auto& [shape_name, shape] : kShapeNames) {
    if (shape != Shape::kSocial && shape != Shape::kWeb && shape != Shape::kRoad) continue;
    const std::string name = algorithm + "/" + std::string(shape_name);
    benchmark::RegisterBenchmark((name + "/recompute").c_str(), from_nothing, make, shape,
                                 &Algorithm::recompute)
        ->Apply(self_timed);
    benchmark::RegisterBenchmark((name + "/start").c_str(), from_nothing, make, shape, &Algorithm::start)
        ->Apply(self_timed);
    benchmark::RegisterBenchmark((name + "/mixed").c_str(), mixed, make, shape)->Apply(batch_sizes);
  }
  return true;
}

[[maybe_unused]] const bool kRegistered =
    register_benchmarks("wcc", make_wcc) && register_benchmarks("pagerank", make_pagerank);

}  // namespace
}  // namespace freshet::bench
