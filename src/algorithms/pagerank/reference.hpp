#pragma once

#include "freshet/engine/description.hpp"

namespace freshet {

/// PageRank by textbook power iteration in extended precision, to a hundredth of the least tolerance.
Table reference_pagerank(const PlainGraph& graph, const Arguments& arguments);

/// The errors must add up to no more than the reported bound, and that must be within the tolerance. Without
/// seeds, no rank may be off by more than 100 times the tolerance of itself.
Difference compare_pagerank(const Comparison& comparison);

}  // namespace freshet
