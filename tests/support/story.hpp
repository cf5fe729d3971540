#pragma once

#include <string>
#include <vector>

#include "freshet/algorithms/pagerank.hpp"
#include "support/names.hpp"
#include "support/oracle.hpp"

namespace freshet::test {

/// A batch, and everything that should hold after it.
struct Step {
  Rows rows;
  RowCounts counts;
  Snapshot graph;
  Components components;
  /// For each of the story's rankings, the rank of each node.
  std::vector<std::vector<double>> ranks;
};

/// A stream with its right answers, which are worked out once and serve every replay.
class Story {
 public:
  Story(Node nodes, Naming naming, GraphOptions options = {});

  /// Has a PageRank follow the stream. Call it before the first batch.
  Story& rank(const PageRank::Options& ranking);
  /// Has a plain, a weighted and a seeded PageRank follow the stream.
  Story& rank_three_ways();
  Story& then(const Batch& batch);

  const Names& names() const { return names_; }
  const GraphOptions& options() const { return options_; }
  const Oracle& oracle() const { return oracle_; }
  const std::vector<PageRank::Options>& rankings() const { return rankings_; }
  /// The first is the empty graph, before any batch.
  const std::vector<Step>& steps() const { return steps_; }

  /// The weight of each node in the teleport of `ranking`.
  std::vector<double> teleport(const PageRank::Options& ranking) const;

 private:
  Names names_;
  GraphOptions options_;
  Oracle oracle_;
  std::vector<PageRank::Options> rankings_;
  std::vector<Step> steps_;
};

}  // namespace freshet::test
