#pragma once

#include <cmath>

#include "freshet/graph/graph.hpp"
#include "freshet/runtime/placed_array.hpp"

namespace freshet::pagerank {

/// Sums over all vertices, or changes to those sums.
struct Totals {
  double mass = 0;
  double residual = 0;
  /// Of the absolute values.
  double residual_size = 0;
  /// Of the amounts added to single residuals since all were computed afresh, which bounds their rounding.
  double turnover = 0;

  Totals& operator+=(const Totals& other) {
    mass += other.mass;
    residual += other.residual;
    residual_size += other.residual_size;
    turnover += other.turnover;
    return *this;
  }
};

/// The equations x = t + d P'x, and an approximate solution with its residual r = t + d P'x - x.
///
/// P leaves the rows of dangling vertices at zero and t is not normalised, so no vertex's equation depends
/// on how many vertices there are, or how many dangle. PageRank is x divided by its sum.
struct System {
  const Graph& graph;
  double damping;
  bool weighted;
  bool seeded;

  /// All of these are zero for a number that is not in use.
  PlacedArray<double> mass{};
  PlacedArray<double> residual{};
  /// The out-degree, or the sum of the weights, by which the mass of a vertex is divided.
  PlacedArray<double> out_weight{};
  /// t, if there are seeds. Without them it is 1 for every vertex.
  PlacedArray<double> seed_weight{};
  double teleport_total = 0;
  Totals totals{};
  /// Like `Totals::turnover`, for passes over all vertices, which round each by a share of its own mass.
  double swept_mass = 0;

  void grow() {
    for (PlacedArray<double>* array : {&mass, &residual, &out_weight})
      array->grow_for_use(graph.vertex_bound());
    if (seeded) seed_weight.grow(graph.vertex_bound());
  }

  double teleport(Vertex v) const { return seeded ? seed_weight[v] : graph.alive()[v] ? 1 : 0; }
  double present_out_weight(Vertex v) const {
    return weighted ? graph.out().total_weight(v) : static_cast<double>(graph.out().degree(v));
  }
  /// What `v` gives to each unit of edge weight, before damping.
  double share(Vertex v) const { return out_weight[v] > 0 ? mass[v] / out_weight[v] : 0; }

  void add_residual(Vertex v, double amount, Totals& change) {
    const double before = residual[v];
    residual[v] = before + amount;
    change.residual += amount;
    change.residual_size += std::abs(residual[v]) - std::abs(before);
    change.turnover += std::abs(amount);
  }

  /// Adds to the mass of `v`. The caller owes its neighbours their share of `amount`.
  void add_mass(Vertex v, double amount, Totals& change) {
    mass[v] += amount;
    change.mass += amount;
    add_residual(v, -amount, change);
  }

  void list_residuals_above(double threshold, Vertex begin, Vertex end, Buffer<Vertex>& found) const {
    for (Vertex v = begin; v < end; ++v) {
      if (std::abs(residual[v]) > threshold) found.push_back(v);
    }
  }

  /// The most that the errors of the normalised ranks add up to.
  double error_bound() const {
    if (teleport_total == 0) return 0;
    if (totals.mass <= 0) return INFINITY;
    return (std::max(totals.residual_size, 0.0) + std::abs(totals.residual)) / ((1 - damping) * totals.mass);
  }
};

}  // namespace freshet::pagerank
