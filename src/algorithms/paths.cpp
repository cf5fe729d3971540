// Shortest paths on the monotone engine. The reference is Dijkstra's algorithm.

#include "freshet/algorithms/paths.hpp"

#include <cmath>
#include <limits>
#include <queue>
#include <utility>

#include "freshet/algorithms/catalog.hpp"
#include "freshet/engine/monotone.hpp"
#include "freshet/engine/round_parameters.hpp"

namespace freshet {
namespace {

struct Hops {
  using Value = std::uint32_t;
  static constexpr Value kUnreached = std::numeric_limits<Value>::max();
  static constexpr bool kKeepsApart = true;
  static constexpr const char* kColumn = "hops";
  Value limit = kUnreached;
  Vertex source = kNoVertex;

  Value initial(VertexRef v) const { return v.number() == source ? 0 : kUnreached; }
  Value extend(Value hops) const { return hops < limit ? hops + 1 : kUnreached; }
  static bool better(Value a, Value b) { return a < b; }
  static std::int64_t show(Value hops) { return hops == kUnreached ? kInfiniteInteger : hops; }
};

struct Distance {
  using Value = double;
  static constexpr Value kUnreached = std::numeric_limits<Value>::infinity();
  static constexpr const char* kColumn = "distance";
  Vertex source = kNoVertex;

  Value initial(VertexRef v) const { return v.number() == source ? 0 : kUnreached; }
  static Value extend(Value distance, Weight weight) { return distance + weight; }
  static bool better(Value a, Value b) { return a < b; }
};

template <class P, class Interface>
class FromSource final : public Monotone<P, Interface> {
  using Engine = Monotone<P, Interface>;

 public:
  FromSource(Graph& graph, P program, std::string source, Direction direction)
      : Engine(graph, program, {direction}), ids_(graph.ids()), source_(std::move(source)) {
    if (source_.empty()) throw Error("name the source of the paths", Error::Kind::kWrongCall);
    if (Engine::kWeighted) graph.require_weights(WeightUse::kNonNegative);
    this->report_predecessors();
  }

  decltype(shown_by(P(), typename P::Value())) value(Vertex v) const override { return this->shown(v); }
  Vertex parent(Vertex v) const override { return this->predecessor(v); }
  std::uint64_t reached() const override { return this->reached_count(); }

  void recompute() override {
    find_source();
    Engine::recompute();
  }
  void update(const Delta& delta) override {
    if (!delta.arrived.empty() || !delta.departed.empty() || delta.wholesale) find_source();
    Engine::update(delta);
  }

  void append_columns(std::span<const Vertex> vertices, Table& table) const override {
    append_column(table, P::kColumn, vertices, [&](Vertex v) { return value(v); });
    append_column(table, "parent", vertices, [&](Vertex v) {
      const Vertex before = parent(v);
      return before == kNoVertex ? kNoId : ids_[before];
    });
  }
  std::vector<Figure> figures() const override { return {{"reached", reached()}, Engine::figures().front()}; }

 private:
  void find_source() { this->changeable_program().source = ids_.find(source_); }

  const Dictionary& ids_;
  std::string source_;
};

const std::string& source_of(const Arguments& arguments) { return arguments.get<VertexName>("source").id; }

/// The length and the parent of each vertex. Paths end once they are longer than `limit`.
template <class Lengths>
Table reference(const PlainGraph& graph, const Arguments& arguments, double limit = INFINITY) {
  constexpr bool kWeighted = std::is_same_v<Lengths, RealColumn>;
  std::vector<std::vector<std::pair<std::uint32_t, double>>> next(graph.ids.size());
  for (const PlainGraph::Link& arc : graph.arcs())
    next[arc.from].emplace_back(arc.to, kWeighted ? arc.weight : 1);
  const std::optional<std::uint32_t> source = graph.find(source_of(arguments));

  std::vector<double> length(graph.ids.size(), INFINITY);
  std::priority_queue<std::pair<double, std::uint32_t>> queue;
  if (source) queue.emplace(-0.0, *source);
  while (!queue.empty()) {
    const auto [negated, v] = queue.top();
    queue.pop();
    if (-negated >= length[v] || -negated > limit) continue;
    length[v] = -negated;
    for (const auto& [to, weight] : next[v]) queue.emplace(-(length[v] + weight), to);
  }

  // Level by level over the edges of shortest paths, each level in ascending order of id.
  std::vector<Id> parents(graph.ids.size(), kNoId);
  for (std::vector<std::uint32_t> level(source ? 1 : 0, source.value_or(0)), below; !level.empty();
       level.swap(below)) {
    below.clear();
    std::ranges::sort(level);
    for (const std::uint32_t v : level) {
      for (const auto& [to, weight] : next[v]) {
        if (to == source || parents[to] != kNoId || length[v] + weight != length[to]) continue;
        parents[to] = graph.ids[v];
        below.push_back(to);
      }
    }
  }

  Lengths lengths;
  IdColumn parent_ids;
  for (std::size_t v = 0; v < length.size(); ++v) {
    using Length = typename Lengths::value_type;
    lengths.push_back(kWeighted || std::isfinite(length[v]) ? static_cast<Length>(length[v])
                                                            : static_cast<Length>(kInfiniteInteger));
    parent_ids.push_back(parents[v]);
  }
  return {{{"length", std::move(lengths)}, {"parent", std::move(parent_ids)}}};
}

Difference compare(const Comparison& comparison) {
  if (Difference difference = compare_exactly(comparison)) return difference;
  const auto& parents = std::get<IdColumn>(comparison.expected.columns[1].values);
  const Id source(source_of(comparison.arguments));
  bool has_source = false;
  std::uint64_t reached = 0;
  for (std::size_t v = 0; v < parents.size(); ++v) {
    has_source |= comparison.ids[v] == source || comparison.ids[v] == source.resolved();
    reached += parents[v] != kNoId ? 1 : 0;
  }
  reached += has_source ? 1 : 0;
  return compare_figure(comparison, "reached", reached);
}

Description describe_paths(std::string name, std::string help, ColumnDescription length) {
  return {.name = std::move(name),
          .help = std::move(help),
          .follows = kFollowsByTrimming,
          .parameters = {{.name = "source",
                          .help = "the vertex where the paths start",
                          .fallback = VertexName(),
                          .presence = Presence::kRequired}},
          .columns = {std::move(length),
                      {.name = "parent",
                       .help = "the vertex before this one on its path",
                       .names_vertices = true,
                       .leads_back = true}},
          .compare = compare};
}

}  // namespace

std::unique_ptr<Bfs> Bfs::make(Graph& graph, const Options& options) {
  return std::make_unique<FromSource<Hops, Bfs>>(graph, Hops(), options.source, options.direction);
}

std::unique_ptr<Sssp> Sssp::make(Graph& graph, const Options& options) {
  return std::make_unique<FromSource<Distance, Sssp>>(graph, Distance(), options.source, options.direction);
}

std::unique_ptr<KHop> KHop::make(Graph& graph, const Options& options) {
  return std::make_unique<FromSource<Hops, KHop>>(graph, Hops{options.hops}, options.source,
                                                  options.direction);
}

Description describe(std::type_identity<Bfs> /*algorithm*/) {
  Description bfs =
      describe_paths("bfs", "paths with the fewest edges", {"hops", "the edges from the source, or inf"});
  bfs.make = [](Graph& graph, const Arguments& arguments) {
    return Bfs::make(graph, {source_of(arguments), arguments.direction});
  };
  bfs.reference = [](const PlainGraph& graph, const Arguments& arguments) {
    return reference<IntegerColumn>(graph, arguments);
  };
  return bfs;
}

Description describe(std::type_identity<Sssp> /*algorithm*/) {
  Description sssp = describe_paths("sssp", "paths with the least weight",
                                    {"distance", "the weight of the path from the source, or inf"});
  sssp.needs = [](const Arguments&) { return Needs{.weights = WeightUse::kNonNegative}; };
  sssp.make = [](Graph& graph, const Arguments& arguments) {
    return Sssp::make(graph, {source_of(arguments), arguments.direction});
  };
  sssp.reference = [](const PlainGraph& graph, const Arguments& arguments) {
    return reference<RealColumn>(graph, arguments);
  };
  return sssp;
}

Description describe(std::type_identity<KHop> /*algorithm*/) {
  Description khop = describe_paths("khop", "the vertices within so many edges of the source",
                                    {"hops", "the edges from the source, or inf beyond the limit"});
  khop.parameters.push_back(
      {"hops", "the most edges on a path", std::int64_t{KHop::Options().hops}, 0, kMaxVertices});
  const auto hops = [](const Arguments& arguments) {
    return static_cast<std::uint32_t>(arguments.get<std::int64_t>("hops"));
  };
  khop.make = [hops](Graph& graph, const Arguments& arguments) {
    return KHop::make(graph, {source_of(arguments), hops(arguments), arguments.direction});
  };
  khop.reference = [hops](const PlainGraph& graph, const Arguments& arguments) {
    return reference<IntegerColumn>(graph, arguments, hops(arguments));
  };
  return khop;
}

}  // namespace freshet
