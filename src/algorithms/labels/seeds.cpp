#include "algorithms/labels/seeds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "freshet/base/error.hpp"

namespace freshet::labels {
namespace {

/// Far above the rounding of any score, and far below a difference that means something.
constexpr double kTie = 1e-9;

}  // namespace

Seeds::Seeds(const LabelList& list) {
  const auto refuse = [](const std::string& cause) { return Error(cause, Error::Kind::kWrongCall); };
  std::map<Id, Label> labels;
  for (const LabelledId& seed : list) labels.emplace(seed.label, 0);
  if (labels.empty() || labels.contains(kNoId)) throw refuse("give at least one seed, and a label for each");
  if (labels.size() > Labelling::kMaxLabels) {
    throw refuse(
        fmt::format("the seeds have {} labels, and the limit is {}; merge some, or check that each row is a "
                    "vertex and then its label",
                    labels.size(), Labelling::kMaxLabels));
  }
  for (auto& [name, label] : labels) {
    label = static_cast<Label>(names_.size());
    names_.push_back(name.to_string());
  }
  for (const LabelledId& seed : list) {
    const Label label = labels.at(seed.label);
    if (labels_.value_or(seed.id, label) != label)
      throw refuse(fmt::format("seed \"{}\" has two labels; keep one", seed.id));
    labels_[seed.id] = label;
  }
}

Verdict judge(std::span<const double> scores) {
  const double best = std::ranges::max(scores);
  if (best < kLeastScore) return {kNoLabel, 0};
  const auto first = std::ranges::find_if(scores, [&](double score) { return score >= best * (1 - kTie); });
  return {static_cast<Label>(first - scores.begin()), best};
}

Scores seed_scores(const PlainGraph& graph, const Seeds& seeds, double score) {
  Scores scores(graph.ids.size(), std::vector<double>(seeds.label_count()));
  for (std::size_t v = 0; v < scores.size(); ++v) {
    if (const Label label = seeds.label_of(graph.ids[v]); label != kNoLabel) scores[v][label] = score;
  }
  return scores;
}

Description describe_labelling(std::string name, std::string help, std::vector<Parameter> parameters,
                               ReferenceScores reference) {
  const bool may_weigh = std::ranges::count(parameters, "weighted", &Parameter::name) != 0;
  parameters.insert(parameters.begin(), {{.name = "seeds",
                                          .help = "the vertices whose labels are known",
                                          .fallback = LabelList(),
                                          .presence = Presence::kRequired},
                                         iterations_parameter(Coem::Options().iterations)});
  parameters.insert(parameters.end(), {history_rounds_parameter(), epsilon_parameter()});
  const auto judged = [reference = std::move(reference)](const PlainGraph& graph,
                                                         const Arguments& arguments) {
    require_exact(arguments);
    const Seeds seeds(arguments.get<LabelList>("seeds"));
    IdColumn labels;
    RealColumn confidences;
    for (const std::vector<double>& scores : reference(graph, seeds, arguments)) {
      labels.push_back(seeds.name(judge(scores).label));
      confidences.push_back(judge(scores).confidence);
    }
    return Table{{{"label", std::move(labels)}, {"confidence", std::move(confidences)}}};
  };
  return {
      .name = std::move(name),
      .help = std::move(help),
      .follows = kFollowsByHistory,
      .parameters = std::move(parameters),
      .columns = {{.name = "label", .help = "the label with the highest score, if any has one"},
                  {.name = "confidence", .help = "that score, from 0 to 1", .score = true}},
      .needs =
          [may_weigh](const Arguments& arguments) {
            return may_weigh ? needs_weights_if_asked(arguments) : Needs{};
          },
      .reference = judged,
      .compare = [](const Comparison& comparison) { return compare_within(comparison, 1e-6, 0); },
  };
}

}  // namespace freshet::labels
