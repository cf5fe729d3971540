// Katz centrality, as a history program: the walks that end at a vertex, of up to `rounds` edges, where each
// edge scales a walk by `attenuation`. The reference counts the walks of each length.

#include <vector>

#include "algorithms.hpp"

using namespace freshet;  // NOLINT(google-build-using-namespace)

namespace {

struct Katz {
  using Value = double;
  using Aggregation = Sum<double>;
  Round rounds;
  double attenuation;

  static Value initial(VertexView /*v*/) { return 1; }
  Value apply(VertexView /*v*/, double total) const { return 1 + attenuation * total; }
};

Table plain_katz(const PlainGraph& graph, const Arguments& arguments) {
  require_exact(arguments);
  std::vector<double> walks(graph.ids.size(), 1);
  RealColumn katz(graph.ids.size(), 1);
  for (Round length = 1; length <= iterations(arguments); ++length) {
    std::vector<double> longer(walks.size());
    for (const auto& arc : graph.arcs())
      longer[arc.to] += arguments.get<double>("attenuation") * walks[arc.from];
    walks = longer;
    for (std::size_t v = 0; v < walks.size(); ++v) katz[v] += walks[v];
  }
  return {{{"katz", katz}}};
}

}  // namespace

Description describe_katz() {
  return describe_program(
      {.name = "katz",
       .help = "Katz centrality",
       .parameters = {iterations_parameter(10), {"attenuation", "what an edge leaves of a walk", 0.01, 0, 1}},
       .columns = {{.name = "katz", .help = "the attenuated walks that end here", .score = true}},
       .reference = plain_katz,
       .compare = [](const Comparison& comparison) { return compare_within(comparison, 1e-9, 0); }},
      [](const Arguments& arguments) {
        return Katz{iterations(arguments), arguments.get<double>("attenuation")};
      });
}
