#include "freshet/algorithms/catalog.hpp"

namespace freshet {

// The list is explicit, since linkers drop objects that only register themselves.
Catalog builtin_algorithms() {
  return {
      describe(std::type_identity<Wcc>()),
      describe(std::type_identity<PageRank>()),
      describe(std::type_identity<Bfs>()),
      describe(std::type_identity<Sssp>()),
      describe(std::type_identity<KHop>()),
      describe(std::type_identity<Cdlp>()),
      describe(std::type_identity<LabelSpreading>()),
      describe(std::type_identity<Coem>()),
      describe(std::type_identity<BeliefPropagation>()),
      describe(std::type_identity<Als>()),
  };
}

}  // namespace freshet
