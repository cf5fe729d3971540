// CoEM: a seed keeps a score of 1 for its label, and any other vertex takes the weighted mean of its
// neighbours' scores. On a graph of names and contexts, that trains each side on the other.

#include "algorithms/labels/labeller.hpp"
#include "freshet/algorithms/catalog.hpp"

namespace freshet {
namespace labels {
namespace {

template <std::size_t N>
struct Mean {
  using Value = std::array<double, N>;
  using Aggregation = Sum<Value>;
  static constexpr Along kAlong = Along::kAllEdges;
  struct Self {
    /// One over the weight of all its edges.
    double factor;
    Label seed;
    bool operator==(const Self&) const = default;
  };

  Round rounds;
  Seeds seeds;
  bool weighted;
  bool undirected;

  Self prepare(VertexView v) const {
    const double in = weighted ? v.in_weight() : static_cast<double>(v.in_degree());
    const double out = undirected ? 0 : weighted ? v.out_weight() : static_cast<double>(v.out_degree());
    return {in + out > 0 ? 1 / (in + out) : 0, seeds.label_of(v.id())};
  }
  Value initial(const Self& self) const { return apply(self, {}); }
  Value contribute(const Value& from, Weight weight) const { return scaled(from, weighted ? weight : 1); }
  Value apply(const Self& self, const Value& total) const {
    if (self.seed == kNoLabel) return scaled(total, self.factor);
    Value certain{};
    certain[self.seed] = 1;
    return certain;
  }
  Value scores(const Self& self, const Value& total) const { return apply(self, total); }
};

Scores plain_means(const PlainGraph& graph, const Seeds& seeds, const Arguments& arguments) {
  std::vector<PlainGraph::Link> arcs = graph.arcs_both_ways(arguments.get<bool>("weighted"));
  std::erase_if(arcs, [&](const PlainGraph::Link& arc) {
    return arc.weight == 0 || seeds.label_of(graph.ids[arc.to]) != kNoLabel;
  });
  std::vector<double> weight(graph.ids.size());
  for (const PlainGraph::Link& arc : arcs) weight[arc.to] += arc.weight;

  Scores scores = seed_scores(graph, seeds, 1);
  for (Round round = 0; round < iterations(arguments); ++round) {
    Scores next = seed_scores(graph, seeds, 1);
    for (const PlainGraph::Link& arc : arcs) {
      for (Label label = 0; label < seeds.label_count(); ++label)
        next[arc.to][label] += arc.weight / weight[arc.to] * scores[arc.from][label];
    }
    scores = std::move(next);
  }
  return scores;
}

}  // namespace
}  // namespace labels

std::unique_ptr<Coem> Coem::make(Graph& graph, const Options& options) {
  if (options.weighted) graph.require_weights(WeightUse::kNonNegative);
  return labels::make_labeller<labels::Mean, Coem>(graph, options, options.weighted,
                                                   graph.options().undirected);
}

Description describe(std::type_identity<Coem> /*algorithm*/) {
  Description description =
      labels::describe_labelling("coem", "labels from seeds, by co-training the two sides of a graph",
                                 {weighted_parameter()}, labels::plain_means);
  description.make = [](Graph& graph, const Arguments& arguments) {
    return Coem::make(graph, {arguments.get<LabelList>("seeds"), iterations(arguments),
                              arguments.get<bool>("weighted"), history_options(arguments)});
  };
  return description;
}

}  // namespace freshet
