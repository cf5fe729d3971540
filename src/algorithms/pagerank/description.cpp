#include "algorithms/pagerank/reference.hpp"
#include "freshet/algorithms/catalog.hpp"
#include "freshet/base/error.hpp"

namespace freshet {
namespace {

std::vector<Parameter> parameters() {
  const PageRank::Options defaults;
  return {
      {"damping", "the chance of following an edge instead of jumping", defaults.damping, 0, 0.999},
      {"tolerance", "the most that the errors of all ranks add up to", defaults.tolerance, 1e-12, 0.1},
      weighted_parameter(),
      {"seeds", "jump to these vertices alone", VertexList()},
      {"iterations", "run exactly so many synchronous rounds, instead of reaching the tolerance",
       std::int64_t{1}, 1, kMaxIterations, Presence::kOptional},
      history_rounds_parameter(),
      epsilon_parameter(),
  };
}

std::unique_ptr<Algorithm> make(Graph& graph, const Arguments& arguments) {
  const double damping = arguments.get<double>("damping");
  const bool weighted = arguments.get<bool>("weighted");
  std::vector<PageRank::Seed> seeds;
  for (const WeightedId& seed : arguments.get<VertexList>("seeds")) seeds.push_back({seed.id, seed.weight});
  if (arguments.given("iterations")) {
    if (arguments.given("tolerance"))
      throw Error("pagerank stops either at a tolerance or after so many iterations; give one of them",
                  Error::Kind::kWrongCall);
    return PageRankRounds::make(
        graph, {iterations(arguments), damping, weighted, seeds, history_options(arguments)});
  }
  for (const std::string name : {"epsilon", "history-rounds"}) {
    if (arguments.given(name))
      throw Error("pagerank has a use for " + name + " only with iterations; give their number too",
                  Error::Kind::kWrongCall);
  }
  return std::make_unique<PageRank>(graph, PageRank::Options{damping, arguments.get<double>("tolerance"),
                                                             weighted, seeds, arguments.direction});
}

}  // namespace

Description describe(std::type_identity<PageRankRounds> /*algorithm*/) {
  return describe(std::type_identity<PageRank>());
}

Description describe(std::type_identity<PageRank> /*algorithm*/) {
  return {
      .name = "pagerank",
      .help = "PageRank, within a certified bound or after so many rounds",
      .follows =
          "Resumes from the last ranks. It pushes residuals after a small batch, and sweeps after a large "
          "one. With iterations, it refines each round's stored totals.",
      .parameters = parameters(),
      .columns = {{.name = "pagerank", .help = "the rank; all ranks add up to 1", .score = true}},
      .needs = needs_weights_if_asked,
      .make = make,
      .reference = reference_pagerank,
      .compare = compare_pagerank,
  };
}

}  // namespace freshet
