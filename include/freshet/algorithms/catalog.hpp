#pragma once

#include <type_traits>

#include "freshet/algorithms/als.hpp"
#include "freshet/algorithms/cdlp.hpp"
#include "freshet/algorithms/labelling.hpp"
#include "freshet/algorithms/pagerank.hpp"
#include "freshet/algorithms/pagerank_rounds.hpp"
#include "freshet/algorithms/paths.hpp"
#include "freshet/algorithms/wcc.hpp"
#include "freshet/engine/description.hpp"

namespace freshet {

/// `Session::follow<T>` finds the description of `T` through an overload like these, in `T`'s namespace.
Description describe(std::type_identity<Wcc>);
Description describe(std::type_identity<PageRank>);
Description describe(std::type_identity<PageRankRounds>);
Description describe(std::type_identity<Bfs>);
Description describe(std::type_identity<Sssp>);
Description describe(std::type_identity<KHop>);
Description describe(std::type_identity<Cdlp>);
Description describe(std::type_identity<LabelSpreading>);
Description describe(std::type_identity<Coem>);
Description describe(std::type_identity<BeliefPropagation>);
Description describe(std::type_identity<Als>);

/// Every algorithm that comes with Freshet.
Catalog builtin_algorithms();

}  // namespace freshet
