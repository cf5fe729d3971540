#include "algorithms/wcc/propagation.hpp"
#include "algorithms/wcc/reference.hpp"
#include "freshet/algorithms/catalog.hpp"

namespace freshet {

namespace {

bool propagates(const Arguments& arguments) { return arguments.get<std::string>("engine") == "monotone"; }

std::unique_ptr<Algorithm> make(Graph& graph, const Arguments& arguments) {
  if (propagates(arguments)) return wcc::make_propagation(graph, arguments.direction);
  return std::make_unique<Wcc>(graph, Wcc::Options{arguments.direction});
}

}  // namespace

Description describe(std::type_identity<Wcc> /*algorithm*/) {
  return {
      .name = "wcc",
      .help = "weakly connected components",
      .follows =
          "Insertions merge components. Deletions repair a spanning forest, or recompute if that is cheaper.",
      .parameters = {{.name = "engine",
                      .help = "how to follow changes; monotone propagates labels, for comparison",
                      .fallback = std::string("forest"),
                      .choices = {"forest", "monotone"}}},
      .columns = {{.name = "component",
                   .help = "the smallest id in the component",
                   .names_vertices = true,
                   .labels_groups = true}},
      .needs = [](const Arguments& arguments) { return Needs{.edges = propagates(arguments)}; },
      .make = make,
      .reference = reference_wcc,
      .compare = [](const Comparison& comparison) { return compare_groups(comparison, "components"); },
  };
}

}  // namespace freshet
