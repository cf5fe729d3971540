#pragma once

#include <cstdint>

#include "algorithms/pagerank/system.hpp"

namespace freshet::pagerank {

/// Sums over the vertices of one pass.
struct PassTotals {
  /// Of the corrections to the mass.
  double correction = 0;
  double correction_size = 0;
  /// Of the corrections of dangling vertices, which pass none of it on.
  double dangling_correction = 0;
  /// Of the sizes of this pass's steps.
  double step_size = 0;
  /// Inner products of this pass's steps with themselves, and with those of the pass before.
  double step_square = 0;
  double step_overlap = 0;

  PassTotals& operator+=(const PassTotals& other) {
    correction += other.correction;
    correction_size += other.correction_size;
    dangling_correction += other.dangling_correction;
    step_size += other.step_size;
    step_square += other.step_square;
    step_overlap += other.step_overlap;
    return *this;
  }
};

/// One pass over a range of vertices. The unknown is a correction to the mass, which is stored divided by
/// the out-weight (1 for a dangling vertex), so that a pull only has to add up.
///
/// `Share` is `float` without weights, which halves the memory that a sweep reads at random. That rounds
/// the correction but not the result, since `commit` works out its effect in 64 bits.
template <class Share>
struct Pass {
  enum class Kind : std::uint8_t {
    /// Takes the residual as the correction.
    kStart,
    /// Gauss-Seidel: recomputes each correction from those of the in-neighbours.
    kSweep,
    /// Goes `stride` times the last step further.
    kExtrapolate,
    /// Adds the correction to the mass, updates the residual, and divides both by `1 + teleport_shift`.
    kCommit,
  };

  System& system;
  Share* shares;
  float* steps;
  Kind kind = Kind::kStart;
  /// The equations in force have the teleport multiplied by `1 + teleport_shift`.
  double teleport_shift = 0;
  double stride = 0;
};

/// `begin` starts a block.
PassTotals run_pass(const Pass<float>& pass, Vertex begin, Vertex end);
PassTotals run_pass(const Pass<double>& pass, Vertex begin, Vertex end);

}  // namespace freshet::pagerank
