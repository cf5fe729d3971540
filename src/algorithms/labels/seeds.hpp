#pragma once

// What the algorithms that extend seeds' labels have in common, apart from their engine.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "algorithms/id_table.hpp"
#include "freshet/algorithms/labelling.hpp"
#include "freshet/engine/description.hpp"

namespace freshet::labels {

/// The position of a label among all, in ascending order.
using Label = std::uint32_t;
inline constexpr Label kNoLabel = ~Label{0};
/// Below this, a score has lost digits to underflow, and counts as 0.
inline constexpr double kLeastScore = 1e-150;

class Seeds {
 public:
  /// Throws for no seed, for too many labels, and for a vertex with two.
  explicit Seeds(const LabelList& list);

  std::size_t label_count() const { return names_.size(); }
  Label label_of(Id vertex) const { return labels_.value_or(vertex, kNoLabel); }
  Id name(Label label) const { return label == kNoLabel ? kNoId : Id(names_[label]); }

 private:
  std::vector<std::string> names_;
  IdTable<Label> labels_;
};

struct Verdict {
  Label label;
  double confidence;
};

/// Scores that differ by rounding alone are tied.
Verdict judge(std::span<const double> scores);

/// For each vertex, a score for each label.
using Scores = std::vector<std::vector<double>>;
using ReferenceScores = std::function<Scores(const PlainGraph&, const Seeds&, const Arguments&)>;

/// Each seed has `score` for its label, and all else is 0.
Scores seed_scores(const PlainGraph& graph, const Seeds& seeds, double score);

/// All of a description but `make`. `parameters` are the algorithm's own.
Description describe_labelling(std::string name, std::string help, std::vector<Parameter> parameters,
                               ReferenceScores reference);

}  // namespace freshet::labels
