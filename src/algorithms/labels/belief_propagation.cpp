// Belief propagation in GraphBolt's form, which needs no message for each edge: a belief is the prior times
// what the neighbours' last beliefs imply.
//
// Products become sums of logarithms, in fixed point. The iteration amplifies any difference between tied
// beliefs, so rounding must not depend on the order of the terms.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/labels/labeller.hpp"
#include "freshet/algorithms/catalog.hpp"

namespace freshet {
namespace labels {
namespace {

constexpr double kUnit = 1 << 24;

/// The logarithm of a chance, relative to that of a guess among `labels`. No evidence is then exactly 0.
std::int32_t evidence(double chance, std::size_t labels) {
  return static_cast<std::int32_t>(std::lrint(kUnit * std::log(chance * static_cast<double>(labels))));
}

/// The chance of a label, where the one that it is compared with has `agreement` and the others share the
/// rest.
double implied(double belief, double agreement, std::size_t labels) {
  return belief * agreement + (1 - belief) * (1 - agreement) / static_cast<double>(labels - 1);
}

template <std::size_t N>
struct Beliefs {
  /// The message to all neighbours.
  using Value = std::array<std::int32_t, N>;
  using Total = std::array<std::int64_t, N>;
  using Aggregation = Sum<Total>;
  static constexpr Along kAlong = Along::kAllEdges;

  Round rounds;
  Seeds seeds;
  double homophily;
  double certainty;

  Label prepare(VertexView v) const { return seeds.label_of(v.id()); }
  Value initial(Label seed) const { return apply(seed, {}); }
  static Total contribute(const Value& message) {
    Total wide;
    std::ranges::copy(message, wide.begin());
    return wide;
  }
  Value apply(Label seed, const Total& total) const {
    const std::array<double, N> belief = scores(seed, total);
    Value message{};
    if (belief == decltype(belief){}) return message;
    for (Label label = 0; label < count(); ++label)
      message[label] = evidence(implied(belief[label], homophily, count()), count());
    return message;
  }
  static double distance(const Value& a, const Value& b) {
    std::int32_t gap = 0;
    for (std::size_t i = 0; i < N; ++i) gap = std::max(gap, std::abs(a[i] - b[i]));
    return gap / kUnit;
  }

  /// The beliefs, or all 0 if they are all the same.
  std::array<double, N> scores(Label seed, Total total) const {
    for (Label label = 0; label < count() && seed != kNoLabel; ++label)
      total[label] += evidence(implied(label == seed ? 1 : 0, certainty, count()), count());
    const auto [least, most] = std::ranges::minmax(std::span(total).first(count()));
    std::array<double, N> belief{};
    if (least == most) return belief;
    for (Label label = 0; label < count(); ++label)
      belief[label] = total[label] == most ? 1 : std::exp(static_cast<double>(total[label] - most) / kUnit);
    return scaled(belief, 1 / std::accumulate(belief.begin(), belief.end(), 0.0));
  }
  std::size_t count() const { return seeds.label_count(); }
};

Scores plain_beliefs(const PlainGraph& graph, const Seeds& seeds, const Arguments& arguments) {
  const std::size_t count = seeds.label_count();
  const std::vector<PlainGraph::Link> arcs = graph.arcs_both_ways();
  // Adds to `logs` the rounded logarithms of what `known` implies, through the matrix of `agreement`.
  const auto weigh = [&](const std::vector<double>& known, double agreement, std::vector<double>& logs) {
    if (std::ranges::max(known) == 0) return;
    for (Label label = 0; label < count; ++label) {
      double chance = 0;
      for (Label other = 0; other < count; ++other)
        chance +=
            known[other] * (other == label ? agreement : (1 - agreement) / static_cast<double>(count - 1));
      logs[label] += std::nearbyint(kUnit * std::log(chance * static_cast<double>(count))) / kUnit;
    }
  };
  const Scores known = seed_scores(graph, seeds, 1);
  Scores beliefs = seed_scores(graph, seeds, 0);
  for (Round round = 0; round <= iterations(arguments); ++round) {
    Scores messages = seed_scores(graph, seeds, 0);
    Scores next = messages;
    for (std::size_t v = 0; v < next.size(); ++v) {
      weigh(beliefs[v], arguments.get<double>("homophily"), messages[v]);
      weigh(known[v], arguments.get<double>("certainty"), next[v]);
    }
    for (const PlainGraph::Link& arc : arcs)
      std::ranges::transform(next[arc.to], messages[arc.from], next[arc.to].begin(), std::plus());
    for (std::vector<double>& row : next) {
      const auto [least, most] = std::ranges::minmax(row);
      for (double& value : row) value = std::exp(value - most);
      const double sum = std::accumulate(row.begin(), row.end(), 0.0);
      for (double& value : row) value = least == most ? 0 : value / sum;
    }
    beliefs = std::move(next);
  }
  return beliefs;
}

std::vector<Parameter> parameters() {
  const BeliefPropagation::Options defaults;
  return {{"homophily", "the chance that the ends of an edge have the same label", defaults.homophily, 0.001,
           0.999},
          {"certainty", "the chance that a seed's label is right", defaults.certainty, 0.5, 0.999999}};
}

}  // namespace
}  // namespace labels

std::unique_ptr<BeliefPropagation> BeliefPropagation::make(Graph& graph, const Options& options) {
  Arguments(labels::parameters()).set("homophily", options.homophily).set("certainty", options.certainty);
  if (labels::Seeds(options.seeds).label_count() < 2)
    throw Error(
        "belief-propagation chooses between labels, and the seeds have only one; add a seed with another",
        Error::Kind::kWrongCall);
  return labels::make_labeller<labels::Beliefs, BeliefPropagation>(graph, options, options.homophily,
                                                                   options.certainty);
}

Description describe(std::type_identity<BeliefPropagation> /*algorithm*/) {
  Description description = labels::describe_labelling(
      "belief-propagation", "labels from seeds, by multiplying the neighbours' evidence",
      labels::parameters(), labels::plain_beliefs);
  description.make = [](Graph& graph, const Arguments& arguments) {
    return BeliefPropagation::make(
        graph, {arguments.get<LabelList>("seeds"), iterations(arguments), arguments.get<double>("homophily"),
                arguments.get<double>("certainty"), history_options(arguments)});
  };
  return description;
}

}  // namespace freshet
