#pragma once

#include <cstdint>
#include <memory>

#include "freshet/engine/algorithm.hpp"
#include "freshet/engine/round_parameters.hpp"
#include "freshet/graph/graph.hpp"

namespace freshet {

/// Communities by label propagation, as LDBC Graphalytics defines it. Column: `label`.
struct Cdlp : Grouping {
  struct Options {
    Round iterations = 10;
    HistoryOptions history;
  };
  static std::unique_ptr<Cdlp> make(Graph& graph, const Options& options);

  /// The id of `label(v)`.
  virtual Id value(Vertex v) const = 0;
};

}  // namespace freshet
