#pragma once

#include "algorithms/pagerank/sweep_kernel.hpp"
#include "algorithms/pagerank/system.hpp"

namespace freshet::pagerank {

/// The dense half of the solver: Gauss-Seidel sweeps over all vertices.
class Sweeper {
 public:
  explicit Sweeper(System& system) : system_(system) {}

  /// Sweeps until the error bound is likely to be under `goal`, or 32 bits allow no more progress. Leaves the
  /// residuals and their totals true, and lists in `large` the vertices whose residual exceeds `threshold`.
  void reduce(double goal, double threshold, Buffer<Vertex>& large);

 private:
  template <class Share>
  void reduce(PlacedArray<Share>& shares, double goal, double threshold, Buffer<Vertex>& large);
  template <class Share>
  void iterate(Pass<Share>& pass, double goal);

  System& system_;
  PlacedArray<float> plain_shares_;
  PlacedArray<double> weighted_shares_;
  PlacedArray<float> steps_;
  /// How much of the residual a first pass left last time, which tells whether a sweep is needed at all.
  double first_rate_ = 1;
};

}  // namespace freshet::pagerank
