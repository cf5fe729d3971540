#pragma once

#include <memory>
#include <span>

#include "freshet/engine/algorithm.hpp"
#include "freshet/engine/round_parameters.hpp"
#include "freshet/graph/graph.hpp"

namespace freshet {

/// Alternating least squares. An edge leads from a user to an item, and its weight is the rating. One
/// vertex may be both. Columns: `user_1` and on, `item_1` and on.
struct Als : Algorithm {
  static constexpr unsigned kMaxRank = 32;

  struct Options {
    unsigned rank = 8;
    Round iterations = 5;
    /// The penalty on a vertex's factors, for each of its ratings.
    double regularization = 0.1;
    /// An iteration is two rounds.
    HistoryOptions history;
  };
  /// Throws for an undirected graph.
  static std::unique_ptr<Als> make(Graph& graph, const Options& options);

  /// All 0 for a vertex without ratings in that role. They last until the next batch.
  virtual std::span<const double> user_factors(Vertex v) const = 0;
  virtual std::span<const double> item_factors(Vertex v) const = 0;
  /// The root of the mean squared error of the graph's own ratings.
  virtual double rmse() const = 0;

  double predict(Vertex user, Vertex item) const;
};

}  // namespace freshet
