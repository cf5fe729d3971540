// Each algorithm's own time, without the store's.

#include <functional>
#include <memory>
#include <string>

#include "freshet/algorithms/catalog.hpp"
#include "freshet/base/stopwatch.hpp"
#include "workload.hpp"

namespace freshet::bench {
namespace {

using Make = std::function<std::unique_ptr<Algorithm>(Graph&)>;

/// Gives what is required: the best connected vertex as a source, and one vertex in fifty as seeds.
Make maker(const Description& description, const Arguments& chosen) {
  return [=](Graph& graph) {
    Vertex hub = kNoVertex;
    LabelList seeds;
    graph.alive().for_each(0, graph.vertex_bound(), [&](Vertex v) {
      if (hub == kNoVertex || graph.out().degree(v) > graph.out().degree(hub)) hub = v;
      if (v % 50 == 0) seeds.push_back({graph.ids()[v].to_string(), v % 100 == 0 ? "a" : "b"});
    });
    Arguments arguments = chosen;
    for (const Parameter& parameter : description.parameters) {
      if (std::holds_alternative<LabelList>(parameter.fallback)) arguments.set(parameter.name, seeds);
      if (std::holds_alternative<VertexName>(parameter.fallback))
        arguments.set(parameter.name, VertexName{graph.ids()[hub].to_string()});
    }
    return description.make(graph, arguments);
  };
}

/// `compute` is `recompute`, which gives the result alone, or `start`, which also prepares for changes.
void from_nothing(benchmark::State& state, const Make& make, Shape shape, void (Algorithm::*compute)()) {
  Graph graph;
  load(workload(shape), graph);
  while (state.KeepRunning()) {
    const auto algorithm = make(graph);
    const Stopwatch watch;
    (*algorithm.*compute)();
    report(state, watch.elapsed_ms(), graph.edge_count());
  }
}

void mixed(benchmark::State& state, const Make& make, Shape shape) {
  const GeneratorOptions options = workload(shape);
  Graph graph;
  load(options, graph);
  const auto algorithm = make(graph);
  algorithm->start();
  mixed_batches(state, options, graph, algorithm.get());
}

void register_benchmarks(const std::string& algorithm, const Make& make) {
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
}

/// Every algorithm at its defaults, and some in other ways.
bool register_all() {
  const Catalog catalog = builtin_algorithms();
  for (const Description& description : catalog)
    register_benchmarks(description.name, maker(description, description.defaults()));
  const auto variant = [&](const std::string& name, const std::string& suffix,
                           const std::vector<std::pair<std::string, Value>>& values) {
    const Description& description = find_algorithm(catalog, name);
    Arguments arguments = description.defaults();
    for (const auto& [parameter, value] : values) arguments.set(parameter, value);
    register_benchmarks(name + ":" + suffix, maker(description, arguments));
  };
  variant("wcc", "monotone", {{"engine", std::string("monotone")}});
  variant("pagerank", "1e-4", {{"tolerance", 1e-4}});
  variant("pagerank", "rounds", {{"iterations", std::int64_t{10}}});
  variant("pagerank", "epsilon", {{"iterations", std::int64_t{10}}, {"epsilon", 0.01}});
  return true;
}

[[maybe_unused]] const bool kRegistered = register_all();

}  // namespace
}  // namespace freshet::bench
