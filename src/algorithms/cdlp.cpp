// Community detection by label propagation, on the history engine. The reference counts in ordered maps.

#include "freshet/algorithms/cdlp.hpp"

#include <map>
#include <numeric>

#include "algorithms/census.hpp"
#include "freshet/algorithms/catalog.hpp"
#include "freshet/engine/history.hpp"

namespace freshet {
namespace {

struct Majority {
  using Value = Vertex;
  using Aggregation = Mode<Vertex>;
  static constexpr Along kAlong = Along::kAllEdges;
  Round rounds;
  const Dictionary* ids;

  static Vertex prepare(VertexView v) { return v.number(); }
  static Value initial(Vertex self) { return self; }
  Value apply(Vertex self, const Aggregation::Total& labels) const {
    return labels.most_frequent([&](Vertex a, Vertex b) { return ids->less(a, b); }).value_or(self);
  }
};

struct Communities final : GroupsOf<History<Majority>, Cdlp> {
  using GroupsOf::GroupsOf;
  Id value(Vertex v) const override { return label_id(v); }
};

Table reference(const PlainGraph& graph, const Arguments& arguments) {
  const std::vector<PlainGraph::Link> arcs = graph.arcs_both_ways();
  std::vector<std::uint32_t> labels(graph.ids.size());
  std::iota(labels.begin(), labels.end(), 0);
  for (Round round = 0; round < iterations(arguments); ++round) {
    std::vector<std::map<std::uint32_t, std::size_t>> votes(labels.size());
    for (const PlainGraph::Link& arc : arcs) ++votes[arc.to][labels[arc.from]];
    for (std::size_t v = 0; v < labels.size(); ++v) {
      if (!votes[v].empty())
        labels[v] =
            std::ranges::max_element(votes[v], {}, [](const auto& vote) { return vote.second; })->first;
    }
  }
  IdColumn ids;
  for (const std::uint32_t label : labels) ids.push_back(graph.ids[label]);
  return {{{"label", std::move(ids)}}};
}

}  // namespace

std::unique_ptr<Cdlp> Cdlp::make(Graph& graph, const Options& options) {
  check_iterations(options.iterations);
  return std::make_unique<Communities>("communities", graph, Majority{options.iterations, &graph.ids()},
                                       options.history);
}

Description describe(std::type_identity<Cdlp> /*algorithm*/) {
  return {
      .name = "cdlp",
      .help = "communities, by label propagation",
      .follows = kFollowsByHistory,
      .parameters = {iterations_parameter(Cdlp::Options().iterations), history_rounds_parameter()},
      .columns = {{.name = "label",
                   .help = "the id that names the community",
                   .names_vertices = true,
                   .labels_groups = true}},
      .make =
          [](Graph& graph, const Arguments& arguments) {
            return Cdlp::make(graph, {iterations(arguments), history_options(arguments, false)});
          },
      .reference = reference,
      .compare = [](const Comparison& comparison) { return compare_groups(comparison, "communities"); },
  };
}

}  // namespace freshet
