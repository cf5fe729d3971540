#include "freshet/algorithms/catalog.hpp"

namespace freshet {

// The list is explicit, since linkers drop objects that only register themselves.
Catalog builtin_algorithms() {
  return {
      describe(std::type_identity<Wcc>()),
      describe(std::type_identity<PageRank>()),
  };
}

}  // namespace freshet
