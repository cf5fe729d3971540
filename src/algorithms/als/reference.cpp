// Each vertex's equations are built from its list of ratings, and solved by Gauss-Jordan elimination.

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "algorithms/als/model.hpp"
#include "freshet/engine/round_parameters.hpp"

namespace freshet::als {
namespace {

using Vector = std::vector<long double>;
using Ratings = std::vector<std::pair<std::uint32_t, Weight>>;

Vector fit(const Ratings& ratings, const std::vector<Vector>& others, std::size_t rank,
           double regularization) {
  if (ratings.empty()) return Vector(rank);
  std::vector<Vector> rows(rank, Vector(rank + 1));
  long double trace = 0;
  for (const auto& [other, rating] : ratings) {
    for (std::size_t i = 0; i < rank; ++i) {
      for (std::size_t j = 0; j < rank; ++j) rows[i][j] += others[other][i] * others[other][j];
      rows[i][rank] += others[other][i] * rating;
      trace += others[other][i] * others[other][i];
    }
  }
  for (std::size_t i = 0; i < rank; ++i)
    rows[i][i] += ridge(regularization, static_cast<double>(ratings.size()), static_cast<double>(trace));
  for (std::size_t pivot = 0; pivot < rank; ++pivot) {
    for (std::size_t i = 0; i < rank; ++i) {
      const long double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
      for (std::size_t j = pivot; j <= rank; ++j) rows[i][j] -= factor * rows[pivot][j];
    }
  }
  Vector factors(rank);
  for (std::size_t i = 0; i < rank; ++i) factors[i] = rows[i][rank] / rows[i][i];
  return factors;
}

}  // namespace

Table reference(const PlainGraph& graph, const Arguments& arguments) {
  require_exact(arguments);
  const auto rank = static_cast<unsigned>(arguments.get<std::int64_t>("rank"));
  const double regularization = arguments.get<double>("regularization");
  const std::size_t count = graph.ids.size();
  std::vector<Ratings> given(count);
  std::vector<Ratings> received(count);
  for (const PlainGraph::Link& edge : graph.edges) {
    given[edge.from].emplace_back(edge.to, edge.weight);
    received[edge.to].emplace_back(edge.from, edge.weight);
  }
  std::vector<Vector> users(count);
  std::vector<Vector> items(count);
  for (std::size_t v = 0; v < count; ++v) {
    for (unsigned i = 0; i < rank; ++i) items[v].push_back(first_factor(graph.ids[v], i, rank));
  }
  for (Round iteration = 0; iteration < iterations(arguments); ++iteration) {
    for (std::size_t v = 0; v < count; ++v) users[v] = fit(given[v], items, rank, regularization);
    for (std::size_t v = 0; v < count; ++v) items[v] = fit(received[v], users, rank, regularization);
  }

  Table table;
  for (const std::vector<Vector>* side : {&users, &items}) {
    for (unsigned i = 0; i < rank; ++i) {
      RealColumn column;
      for (const Vector& factors : *side) column.push_back(static_cast<double>(factors[i]));
      table.columns.push_back({"factor", std::move(column)});
    }
  }
  return table;
}

Difference compare(const Comparison& comparison) {
  constexpr double kTolerance = 1e-6;
  const auto factor = [&](std::size_t column, std::size_t v) {
    return std::get<RealColumn>(comparison.expected.columns[column].values)[v];
  };
  const std::size_t rank = comparison.expected.columns.size() / 2;
  double largest = 0;
  for (const Column& column : comparison.expected.columns) {
    for (const double value : std::get<RealColumn>(column.values))
      largest = std::max(largest, std::abs(value));
  }
  if (Difference difference = compare_within(comparison, 0, kTolerance * largest)) return difference;

  double errors = 0;
  double squares = 0;
  for (const PlainGraph::Link& edge : comparison.graph.edges) {
    double error = edge.weight;
    for (std::size_t i = 0; i < rank; ++i) error -= factor(i, edge.from) * factor(rank + i, edge.to);
    errors += error * error;
    squares += edge.weight * edge.weight;
  }
  const auto count = static_cast<double>(std::max<std::size_t>(comparison.graph.edges.size(), 1));
  const double actual = std::get<double>(std::ranges::find(comparison.figures, "rmse", &Figure::name)->value);
  if (std::abs(actual - std::sqrt(errors / count)) <= kTolerance * std::sqrt(squares / count))
    return std::nullopt;
  return fmt::format("the figure \"rmse\" is {}, and should be {}", actual, std::sqrt(errors / count));
}

}  // namespace freshet::als
