// Label spreading: F <- alpha S F + (1 - alpha) Y, where S divides an edge's weight by the roots of its
// source's out-weight and its target's in-weight. The reference forms S edge by edge.

#include <cmath>
#include <numeric>

#include "algorithms/labels/labeller.hpp"
#include "freshet/algorithms/catalog.hpp"

namespace freshet {
namespace labels {
namespace {

template <std::size_t N>
struct Spread {
  /// A vertex's scores, over the root of its out-weight.
  using Value = std::array<double, N>;
  using Aggregation = Sum<Value>;
  struct Self {
    double in_factor;
    double out_factor;
    Label seed;
    bool operator==(const Self&) const = default;
  };

  Round rounds;
  Seeds seeds;
  double alpha;
  bool weighted;

  Self prepare(VertexView v) const {
    const auto factor = [](double weight) { return weight > 0 ? 1 / std::sqrt(weight) : 0; };
    return {factor(weighted ? v.in_weight() : static_cast<double>(v.in_degree())),
            factor(weighted ? v.out_weight() : static_cast<double>(v.out_degree())), seeds.label_of(v.id())};
  }
  Value initial(const Self& self) const { return scaled(mix(self, {}, 0), self.out_factor); }
  Value contribute(const Value& from, Weight weight) const { return scaled(from, weighted ? weight : 1); }
  Value apply(const Self& self, const Value& total) const {
    return scaled(mix(self, total, alpha), self.out_factor);
  }

  Value scores(const Self& self, const Value& total) const {
    const Value mixed = mix(self, total, alpha);
    const double sum = std::reduce(mixed.begin(), mixed.end());
    return scaled(mixed, sum > kLeastScore ? 1 / sum : 0);
  }
  static Value mix(const Self& self, const Value& total, double share) {
    Value mixed = scaled(total, share * self.in_factor);
    if (self.seed != kNoLabel) mixed[self.seed] += 1 - share;
    return mixed;
  }
};

Scores plain_spreading(const PlainGraph& graph, const Seeds& seeds, const Arguments& arguments) {
  const double alpha = arguments.get<double>("alpha");
  std::vector<PlainGraph::Link> arcs = graph.arcs(arguments.get<bool>("weighted"));
  std::vector<double> out(graph.ids.size());
  std::vector<double> in(graph.ids.size());
  for (const PlainGraph::Link& arc : arcs) {
    out[arc.from] += arc.weight;
    in[arc.to] += arc.weight;
  }
  for (PlainGraph::Link& arc : arcs)
    arc.weight = arc.weight == 0 ? 0 : arc.weight / std::sqrt(out[arc.from] * in[arc.to]);

  Scores scores = seed_scores(graph, seeds, 1);
  for (Round round = 0; round < iterations(arguments); ++round) {
    Scores next = seed_scores(graph, seeds, 1 - alpha);
    for (const PlainGraph::Link& arc : arcs) {
      for (Label label = 0; label < seeds.label_count(); ++label)
        next[arc.to][label] += alpha * arc.weight * scores[arc.from][label];
    }
    scores = std::move(next);
  }
  for (std::vector<double>& row : scores) {
    const double sum = std::reduce(row.begin(), row.end());
    for (double& score : row) score = sum > kLeastScore ? score / sum : 0;
  }
  return scores;
}

Parameter alpha_parameter() {
  return {"alpha", "the share of a score that comes from the neighbours", LabelSpreading::Options().alpha,
          0.001, 0.999};
}

}  // namespace
}  // namespace labels

std::unique_ptr<LabelSpreading> LabelSpreading::make(Graph& graph, const Options& options) {
  Arguments({{labels::alpha_parameter()}}).set("alpha", options.alpha);
  if (options.weighted) graph.require_weights(WeightUse::kNonNegative);
  return labels::make_labeller<labels::Spread, LabelSpreading>(graph, options, options.alpha,
                                                               options.weighted);
}

Description describe(std::type_identity<LabelSpreading> /*algorithm*/) {
  Description description =
      labels::describe_labelling("label-spreading", "labels from seeds, by diffusion along the edges",
                                 {labels::alpha_parameter(), weighted_parameter()}, labels::plain_spreading);
  description.make = [](Graph& graph, const Arguments& arguments) {
    return LabelSpreading::make(
        graph, {arguments.get<LabelList>("seeds"), iterations(arguments), arguments.get<double>("alpha"),
                arguments.get<bool>("weighted"), history_options(arguments)});
  };
  return description;
}

}  // namespace freshet
