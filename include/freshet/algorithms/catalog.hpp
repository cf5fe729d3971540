#pragma once

#include <type_traits>

#include "freshet/algorithms/pagerank.hpp"
#include "freshet/algorithms/wcc.hpp"
#include "freshet/engine/description.hpp"

namespace freshet {

/// `Session::follow<T>` finds the description of `T` through an overload like these, in `T`'s namespace.
Description describe(std::type_identity<Wcc>);
Description describe(std::type_identity<PageRank>);

/// Every algorithm that comes with Freshet.
Catalog builtin_algorithms();

}  // namespace freshet
