#include "algorithms/pagerank/reference.hpp"
#include "freshet/algorithms/catalog.hpp"

namespace freshet {
namespace {

std::vector<Parameter> parameters() {
  const PageRank::Options defaults;
  return {
      {"damping", "the chance of following an edge instead of jumping", defaults.damping, 0, 0.999},
      {"tolerance", "the most that the errors of all ranks add up to", defaults.tolerance, 1e-12, 0.1},
      {"weighted", "use the weights of the edges", defaults.weighted},
      {"seeds", "jump to these vertices alone", VertexList()},
  };
}

Needs needs(const Arguments& arguments) {
  return {.weights = arguments.get<bool>("weighted") ? WeightUse::kNonNegative : WeightUse::kIgnored};
}

std::unique_ptr<Algorithm> make(Graph& graph, const Arguments& arguments) {
  PageRank::Options options{.damping = arguments.get<double>("damping"),
                            .tolerance = arguments.get<double>("tolerance"),
                            .weighted = arguments.get<bool>("weighted")};
  for (const WeightedId& seed : arguments.get<VertexList>("seeds"))
    options.seeds.push_back({seed.id, seed.weight});
  return std::make_unique<PageRank>(graph, options);
}

}  // namespace

Description describe(std::type_identity<PageRank> /*algorithm*/) {
  return {
      .name = "pagerank",
      .help = "PageRank, within a certified bound",
      .follows =
          "Resumes from the last ranks. It pushes residuals after a small batch, and sweeps after a large "
          "one.",
      .parameters = parameters(),
      .columns = {{.name = "pagerank", .help = "the rank; all ranks add up to 1", .score = true}},
      .needs = needs,
      .make = make,
      .reference = reference_pagerank,
      .compare = compare_pagerank,
  };
}

}  // namespace freshet
