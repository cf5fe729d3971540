#pragma once

#include "freshet/engine/description.hpp"

namespace freshet {

/// Components by a flood fill from each vertex in ascending order, so that the first id to arrive is least.
Table reference_wcc(const PlainGraph& graph, const Arguments& arguments);

/// Labels must be equal, and so must the number of components and the size of the largest.
Difference compare_wcc(const Comparison& comparison);

}  // namespace freshet
