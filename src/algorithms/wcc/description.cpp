#include "algorithms/wcc/reference.hpp"
#include "freshet/algorithms/catalog.hpp"

namespace freshet {

Description describe(std::type_identity<Wcc> /*algorithm*/) {
  return {
      .name = "wcc",
      .help = "weakly connected components",
      .follows =
          "Insertions merge components. Deletions repair a spanning forest, or recompute if that is cheaper.",
      .columns = {{.name = "component",
                   .help = "the smallest id in the component",
                   .names_vertices = true,
                   .labels_groups = true}},
      .needs = [](const Arguments&) { return Needs{.edges = false}; },
      .make = [](Graph& graph, const Arguments&) { return std::make_unique<Wcc>(graph); },
      .reference = reference_wcc,
      .compare = compare_wcc,
  };
}

}  // namespace freshet
