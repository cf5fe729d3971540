// PageRank after K synchronous rounds, on the history engine.
//
// The jumps of each round depend on the dangling vertices and on the number of vertices, so any change
// would alter every vertex's history. The engine therefore keeps the plain walks z(j) = (P')^j t from the
// teleport weights t, and a rank is a combination of those, with K scalars that follow from their sums.

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "algorithms/id_table.hpp"
#include "algorithms/pagerank/options.hpp"
#include "algorithms/pagerank/rough_share.hpp"
#include "freshet/algorithms/pagerank_rounds.hpp"
#include "freshet/engine/history.hpp"

namespace freshet {
namespace pagerank {
namespace {

/// Each round in floats can add 6e-8 to a rank's relative error, which must stay below 1e-6. A jump makes up
/// for the rounding of all that walks on, and so counts as d / (1 - d) rounds.
constexpr double kMostRoundsInFloats = 16;
/// From here on, an epsilon is wider than the steps of a `RoughShare`.
constexpr double kLeastRoughEpsilon = 1.0 / 128;
/// While changes are watched, the scalars may drift this far apart before every rank counts as changed.
constexpr double kDrift = 3e-8;

/// A value is the share of a vertex's walks that takes each of its edges.
template <class Share, class Real>
struct Walks {
  using Value = Share;
  using Aggregation = Sum<Real>;
  Round rounds;

  static double teleport(VertexView /*v*/) { return 1; }
  static bool dangles(VertexView v) { return v.out_degree() == 0; }
  static Share initial(VertexView v) { return apply(v, 1); }
  static Real contribute(Share share) { return widen(share); }
  static Share apply(VertexView v, Real walks) {
    const auto degree = static_cast<Real>(static_cast<std::int64_t>(v.out_degree()));
    const auto share = static_cast<float>(degree == 0 ? 0 : walks / degree);
    if constexpr (std::is_same_v<Share, RoughShare>) {
      return narrow(share);
    } else {
      return share;
    }
  }
  static double measure(Real walks) { return walks; }
  static double distance(Share a, Share b) { return history::relative_distance(widen(a), widen(b)); }
};

/// The same with weights or seeds, whose range needs doubles.
struct WeightedWalks {
  using Value = double;
  using Aggregation = Sum<double>;
  struct Self {
    double teleport;
    /// One over the out-weight.
    double factor;
    bool operator==(const Self&) const = default;
  };

  Round rounds;
  bool weighted;
  IdTable<double> seeds;

  Self prepare(VertexView v) const {
    const double out = weighted ? v.out_weight() : static_cast<double>(v.out_degree());
    return {seeds.all().empty() ? 1 : seeds.value_or(v.id(), 0), out > 0 ? 1 / out : 0};
  }
  static double teleport(const Self& self) { return self.teleport; }
  static bool dangles(const Self& self) { return self.factor == 0; }
  static double initial(const Self& self) { return apply(self, self.teleport); }
  double contribute(double share, Weight weight) const { return weighted ? share * weight : share; }
  static double apply(const Self& self, double walks) { return walks * self.factor; }
  static double measure(double walks) { return walks; }
};

template <class P>
class Rounds final : public History<P, PageRankRounds> {
  using Engine = History<P, PageRankRounds>;
  using Share = typename P::Value;

 public:
  /// The program runs the rounds that are kept.
  Rounds(Graph& graph, P program, const PageRankRounds::Options& options)
      : Engine(graph, program,
               {program.rounds, usable_epsilon(options.history.epsilon, options.damping),
                options.history.direction}),
        graph_(graph),
        iterations_(options.iterations),
        damping_(options.damping) {}

  double value(Vertex v) const override { return has_tail_ ? ranks_[v] : combination(v); }
  double scale() const override { return scale_; }

  void start() override {
    Engine::start();
    count_teleports();
    finish(this->program().rounds);
  }
  void recompute() override {
    Engine::prepare_only();
    count_teleports();
    finish(0);
  }
  void update(const Delta& delta) override {
    const auto any_seed = [&](const Buffer<Vertex>& vertices) {
      return std::ranges::any_of(vertices, [&](Vertex v) { return P::teleport(this->self(v)) != 0; });
    };
    const bool seed_left = any_seed(delta.departed);
    Engine::update(delta);
    if (seed_left || any_seed(delta.arrived) || delta.wholesale) count_teleports();
    finish(this->program().rounds);
  }

  void append_columns(std::span<const Vertex> vertices, Table& table) const override {
    append_column(table, "pagerank", vertices, [&](Vertex v) { return value(v); });
  }

 private:
  void count_teleports() {
    teleports_ = static_cast<double>(graph_.vertex_count());
    if constexpr (std::is_same_v<P, WeightedWalks>) {
      if (this->program().seeds.all().empty()) return;
      teleports_ = 0;
      for (const auto& [id, weight] : this->program().seeds.all())
        teleports_ += graph_.ids().find(id) == kNoVertex ? 0 : weight;
    }
  }

  double combination(Vertex v) const {
    double sum = scalars_[0] * P::teleport(this->self(v));
    for (Round j = 1; j < scalars_.size(); ++j) sum += scalars_[j] * this->total(j, v);
    return scale_ * sum;
  }

  /// Gets the ranks from the walks of `kept` rounds.
  void finish(Round kept) {
    // A round's jump is what brings the ranks' sum back to 1.
    std::vector<double> scalars;
    for (Round round = 0; round <= kept; ++round) {
      double walked = 0;
      for (Round j = 0; j < round; ++j) walked += (scalars[j] *= damping_) * this->measure(j + 1);
      scalars.insert(scalars.begin(), teleports_ > 0 ? (1 - walked) / teleports_ : 0);
    }
    scale_ = scalars_.empty() ? 0 : scalars[0] / scalars_[0];
    const auto near = [&](double now, double held) { return std::abs(scale_ * held - now) <= kDrift * now; };
    if (this->touched() == nullptr || !std::isnormal(scale_) ||
        !std::ranges::equal(scalars, scalars_, near)) {
      scalars_ = std::move(scalars);
      scale_ = 1;
      this->touch_everything();
    }
    has_tail_ = kept < iterations_;
    if (has_tail_) run_tail(kept);
  }

  /// Past the cut, the jumps reach every vertex, so the rounds are plain ones.
  void run_tail(Round done) {
    const Vertex bound = graph_.vertex_bound();
    this->touch_everything();
    ranks_.grow_for_use(bound);
    for (PlacedArray<Share>& shares : shares_) shares.grow_for_use(bound);
    // Ranks are scaled to the teleport weights, which keeps the shares of a large graph inside a float's
    // range.
    double dangling = 0;
    for (Round round = done; round <= iterations_; ++round) {
      const double jump = 1 - damping_ + damping_ * dangling;
      dangling = sum_vertex_ranges(bound, [&](Vertex begin, Vertex end) {
        double sum = 0;
        for (Vertex first = begin; first < end; first += kBlockSize)
          sum += run_block(first, std::min(end, first + kBlockSize), round, round == done, jump);
        return sum;
      });
    }
    this->count_edges((iterations_ - done) * Flow(graph_, Along::kOutEdges).arcs());
  }

  /// Gives a block its ranks and shares of `round`, and returns the rank of its dangling vertices.
  [[gnu::flatten]] double run_block(Vertex first, Vertex end, Round round, bool from_walks, double jump) {
    BlockScan<Share> scan(graph_.in(), first, shares_[(round + 1) % 2].data());
    const double unit = teleports_ > 0 ? 1 / teleports_ : 0;
    double dangling = 0;
    graph_.alive().for_each(first, end, [&](Vertex v) {
      double pulled = 0;
      if (!from_walks)
        scan(v, [&](Share share, Weight weight) {
          pulled += history::contribution(this->program(), share, weight);
        });
      const double mass =
          from_walks ? combination(v) * teleports_ : damping_ * pulled + jump * P::teleport(this->self(v));
      if (round == iterations_) ranks_[v] = mass * unit;
      shares_[round % 2][v] = P::apply(this->self(v), mass);
      dangling += P::dangles(this->self(v)) ? mass * unit : 0;
    });
    return dangling;
  }

  const Graph& graph_;
  Round iterations_;
  double damping_;
  double teleports_ = 0;
  /// A rank is `scale_` times the sum of `scalars_[j]` times z(j).
  std::vector<double> scalars_;
  double scale_ = 1;
  bool has_tail_ = false;
  PlacedArray<double> ranks_;
  /// Of even and of odd rounds.
  std::array<PlacedArray<Share>, 2> shares_;
};

}  // namespace
}  // namespace pagerank

std::unique_ptr<PageRankRounds> PageRankRounds::make(Graph& graph, const Options& options) {
  check_iterations(options.iterations);
  pagerank::check_walk(options.damping, options.seeds);
  Arguments({{epsilon_parameter()}}).set("epsilon", options.history.epsilon);
  if (options.weighted) graph.require_weights(WeightUse::kNonNegative);
  const Round kept =
      std::min(options.iterations, options.history.history_rounds.value_or(HistoryOptions::kUsualRounds));
  const auto run = [&]<class P>(P program) {
    return std::make_unique<pagerank::Rounds<P>>(graph, std::move(program), options);
  };
  if (!options.weighted && options.seeds.empty()) {
    if (pagerank::usable_epsilon(options.history.epsilon, options.damping) >= pagerank::kLeastRoughEpsilon)
      return run(pagerank::Walks<pagerank::RoughShare, float>{kept});
    if (options.iterations + options.damping / (1 - options.damping) <= pagerank::kMostRoundsInFloats)
      return run(pagerank::Walks<float, double>{kept});
  }
  pagerank::WeightedWalks walks{kept, options.weighted};
  for (const PageRank::Seed& seed : options.seeds) walks.seeds[seed.id] += seed.weight;
  return run(std::move(walks));
}

}  // namespace freshet
