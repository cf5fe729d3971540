#pragma once

// What the engine's program and the reference must agree on.

#include <cmath>
#include <cstdint>

#include "freshet/engine/description.hpp"
#include "graph/hash.hpp"

namespace freshet::als {

/// An item's factor at the start. It depends on the id alone, so not on the order of the rows.
inline double first_factor(Id id, unsigned index, unsigned rank) {
  return (0.5 + static_cast<double>(hash_word(hash_id(id) + index) >> 11) * 0x1p-53) / std::sqrt(rank);
}

/// What is added to the diagonal of a vertex's equations. The share of their trace keeps them solvable
/// beside ratings so large that the penalty is lost in rounding.
inline double ridge(double regularization, double ratings, double trace) {
  return regularization * ratings + 1e-9 * trace;
}

Table reference(const PlainGraph& graph, const Arguments& arguments);
Difference compare(const Comparison& comparison);

}  // namespace freshet::als
