#pragma once

#include "freshet/engine/description.hpp"

namespace freshet {

/// Components by a flood fill from each vertex in ascending order, so that the first id to arrive is least.
Table reference_wcc(const PlainGraph& graph, const Arguments& arguments);

}  // namespace freshet
