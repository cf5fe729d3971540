// Alternating least squares with Zhou and others' weighted regularisation, on the history engine.
//
// Odd rounds fit the users to the items' factors, and even rounds the items to the users'. A vertex's
// normal equations are a compound of two sums: of outer products, and of its ratings' count.

#include "freshet/algorithms/als.hpp"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <numeric>

#include "algorithms/als/model.hpp"
#include "algorithms/with_width.hpp"
#include "freshet/algorithms/catalog.hpp"
#include "freshet/engine/history.hpp"

namespace freshet {
namespace als {
namespace {

/// The sum of the vectors' outer products with themselves, as a lower triangle, row by row.
template <std::size_t N>
struct OuterProducts {
  using Term = std::array<double, N>;
  using Total = std::array<double, N*(N + 1) / 2>;
  static constexpr std::uint32_t kLifetime = Sum<double>::kLifetime;

  static constexpr std::size_t at(std::size_t row, std::size_t column) {
    return row * (row + 1) / 2 + column;
  }

  static void add(Total& total, const Term& term, double sign = 1) {
    for (std::size_t row = 0; row < N; ++row) {
      for (std::size_t column = 0; column <= row; ++column)
        total[at(row, column)] += sign * term[row] * term[column];
    }
  }
  /// The diagonal bounds the rest, so it tells whether anything has cancelled.
  static bool retract(Total& total, const Term& term) {
    for (std::size_t i = 0; i < N; ++i) {
      if (has_cancelled(total[at(i, i)], total[at(i, i)] - term[i] * term[i])) return false;
    }
    add(total, term, -1);
    return true;
  }
};

/// Factors from `rank` up to `N` stay 0.
template <std::size_t N>
struct Factors {
  using Value = std::array<double, N>;
  /// With the rating after the factors, the products hold both sides of the equations.
  using Products = OuterProducts<N + 1>;
  using Aggregation = Compound<Products, Sum<std::int64_t>>;
  using Total = typename Aggregation::Total;

  Round rounds;
  unsigned rank;
  double regularization;

  static Along along(Round round) { return round % 2 == 1 ? Along::kInEdges : Along::kOutEdges; }

  Value initial(VertexView v) const {
    Value factors{};
    for (unsigned i = 0; i < rank; ++i) factors[i] = first_factor(v.id(), i, rank);
    return factors;
  }
  static typename Aggregation::Term contribute(const Value& factors, Weight rating) {
    typename Products::Term term;
    *std::ranges::copy(factors, term.begin()).out = rating;
    return {term, 1};
  }
  Value apply(VertexView /*v*/, const Total& total) const { return solve(total); }

  /// In the last round, the squared errors of an item's ratings.
  double measure(Round round, const Total& total) const {
    if (round != rounds) return 0;
    const Value factors = solve(total);
    // The equations hold, which leaves this of the quadratic form.
    double error = total.first[Products::at(N, N)];
    for (std::size_t i = 0; i < N; ++i)
      error -= factors[i] * (total.first[Products::at(N, i)] + ridge_of(total) * factors[i]);
    return std::max(error, 0.0);
  }

  double ridge_of(const Total& total) const {
    double trace = 0;
    for (std::size_t i = 0; i < N; ++i) trace += total.first[Products::at(i, i)];
    return ridge(regularization, static_cast<double>(total.second), trace);
  }

  [[gnu::noinline]] Value solve(const Total& total) const {
    // Small sizes are unrolled, and all others share one solver.
    constexpr int kSize = N <= 4 ? int{N} : Eigen::Dynamic;
    constexpr int kRoom = N <= 4 ? N : Als::kMaxRank;
    using Vector = Eigen::Matrix<double, kSize, 1, Eigen::ColMajor, kRoom>;
    Value factors{};
    if (total.second == 0) return factors;
    const Eigen::Index size = N <= 4 ? N : rank;
    Eigen::Matrix<double, kSize, kSize, Eigen::ColMajor, kRoom, kRoom> matrix;
    matrix.setZero(size, size);
    for (Eigen::Index row = 0; row < size; ++row) {
      for (Eigen::Index column = 0; column <= row; ++column)
        matrix(row, column) = total.first[Products::at(row, column)];
    }
    matrix.diagonal().array() += ridge_of(total);
    Eigen::Map<Vector>(factors.data(), size) =
        matrix.llt().solve(Eigen::Map<const Vector>(&total.first[Products::at(N, 0)], size));
    return factors;
  }
};

template <std::size_t N>
class Model final : public History<Factors<N>, Als> {
  using Engine = History<Factors<N>, Als>;

 public:
  Model(Graph& graph, const Als::Options& options)
      : Engine(graph, {2 * options.iterations, options.rank, options.regularization}, options.history),
        graph_(graph) {}

  std::span<const double> user_factors(Vertex v) const override {
    return std::span(this->result_before(v)).first(this->program().rank);
  }
  std::span<const double> item_factors(Vertex v) const override {
    return std::span(this->result(v)).first(this->program().rank);
  }
  double rmse() const override {
    return std::sqrt(std::max(this->measure(kUntilSettled), 0.0) /
                     static_cast<double>(std::max<std::uint64_t>(graph_.edge_count(), 1)));
  }

  void append_columns(std::span<const Vertex> vertices, Table& table) const override {
    for (unsigned i = 0; i < this->program().rank; ++i)
      append_column(table, fmt::format("user_{}", i + 1), vertices,
                    [&](Vertex v) { return user_factors(v)[i]; });
    for (unsigned i = 0; i < this->program().rank; ++i)
      append_column(table, fmt::format("item_{}", i + 1), vertices,
                    [&](Vertex v) { return item_factors(v)[i]; });
  }
  std::vector<Figure> figures() const override {
    std::vector<Figure> all = Engine::figures();
    all.insert(all.begin(), {"rmse", rmse()});
    return all;
  }

 private:
  const Graph& graph_;
};

std::vector<Parameter> parameters() {
  const Als::Options defaults;
  return {{"rank", "the number of factors", std::int64_t{defaults.rank}, 1, Als::kMaxRank},
          iterations_parameter(defaults.iterations),
          {"regularization", "the penalty on a vertex's factors, for each of its ratings",
           defaults.regularization, 1e-5, 1e6},
          history_rounds_parameter(),
          epsilon_parameter()};
}

std::unique_ptr<Algorithm> make(Graph& graph, const Arguments& arguments) {
  return Als::make(graph, {static_cast<unsigned>(arguments.get<std::int64_t>("rank")), iterations(arguments),
                           arguments.get<double>("regularization"), history_options(arguments)});
}

}  // namespace
}  // namespace als

std::unique_ptr<Als> Als::make(Graph& graph, const Options& options) {
  check_iterations(options.iterations);
  Arguments(als::parameters())
      .set("rank", std::int64_t{options.rank})
      .set("regularization", options.regularization);
  if (graph.options().undirected)
    throw Error(
        "als tells users from items by the direction of the edges; list each rating from user to item, and "
        "read it without --undirected or a format that declares that",
        Error::Kind::kWrongCall);
  graph.require_weights(WeightUse::kSigned);
  return with_width<2, 4, 8, 16, kMaxRank>(options.rank, [&](auto width) -> std::unique_ptr<Als> {
    return std::make_unique<als::Model<width>>(graph, options);
  });
}

double Als::predict(Vertex user, Vertex item) const {
  const std::span<const double> factors = user_factors(user);
  return std::inner_product(factors.begin(), factors.end(), item_factors(item).begin(), 0.0);
}

Description describe(std::type_identity<Als> /*algorithm*/) {
  return {
      .name = "als",
      .help = "factors that predict ratings, by alternating least squares",
      .follows = kFollowsByHistory,
      .parameters = als::parameters(),
      .columns = {{.name = "user_1 ...", .help = "the vertex's factors as one that rates"},
                  {.name = "item_1 ...", .help = "its factors as one that is rated"}},
      .columns_vary = true,
      .needs = [](const Arguments&) { return Needs{.weights = WeightUse::kSigned}; },
      .make = als::make,
      .reference = als::reference,
      .compare = als::compare,
  };
}

}  // namespace freshet
