#pragma once

// Algorithms that extend the labels of a few seeds to the other vertices. Columns: `label`, `confidence`.

#include <cstddef>
#include <memory>

#include "freshet/engine/algorithm.hpp"
#include "freshet/engine/round_parameters.hpp"
#include "freshet/graph/graph.hpp"

namespace freshet {

class Labelling : public Algorithm {
 public:
  /// The most labels that the seeds may have among them.
  static constexpr std::size_t kMaxLabels = 64;

  /// The label with the highest score, or `kNoId` if nothing speaks for any. Ties go to the smaller label.
  virtual Id value(Vertex v) const = 0;
  /// That score, from 0 to 1.
  virtual double confidence(Vertex v) const = 0;
};

/// Zhou and others' label spreading, along the direction of the edges.
struct LabelSpreading : Labelling {
  struct Options {
    LabelList seeds;
    Round iterations = 10;
    /// The share of a score that comes from the neighbours rather than from the seeds.
    double alpha = 0.8;
    bool weighted = false;
    HistoryOptions history;
  };
  static std::unique_ptr<LabelSpreading> make(Graph& graph, const Options& options);
};

/// Co-training with expectation maximisation: each score is the mean of the neighbours'.
struct Coem : Labelling {
  struct Options {
    LabelList seeds;
    Round iterations = 10;
    bool weighted = false;
    HistoryOptions history;
  };
  static std::unique_ptr<Coem> make(Graph& graph, const Options& options);
};

/// Belief propagation in which a vertex sends all its neighbours the same message.
struct BeliefPropagation : Labelling {
  struct Options {
    /// With at least two labels.
    LabelList seeds;
    Round iterations = 10;
    /// The chance that the ends of an edge have the same label.
    double homophily = 0.6;
    /// The chance that a seed's label is right.
    double certainty = 0.99;
    HistoryOptions history;
  };
  static std::unique_ptr<BeliefPropagation> make(Graph& graph, const Options& options);
};

}  // namespace freshet
