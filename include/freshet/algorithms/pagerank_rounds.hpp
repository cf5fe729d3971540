#pragma once

#include <memory>
#include <vector>

#include "freshet/algorithms/pagerank.hpp"
#include "freshet/engine/round_parameters.hpp"

namespace freshet {

/// PageRank after a fixed number of synchronous rounds, as LDBC Graphalytics defines it. Column: `pagerank`.
struct PageRankRounds : Algorithm {
  /// Those that `PageRank` has too mean the same.
  struct Options {
    Round iterations = 10;
    double damping = 0.85;
    bool weighted = false;
    std::vector<PageRank::Seed> seeds;
    HistoryOptions history;
  };
  static std::unique_ptr<PageRankRounds> make(Graph& graph, const Options& options);

  virtual double value(Vertex v) const = 0;
};

}  // namespace freshet
