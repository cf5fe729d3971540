#pragma once

#include <cstddef>
#include <vector>

#include "freshet/algorithms/pagerank.hpp"
#include "freshet/algorithms/wcc.hpp"
#include "support/graph_check.hpp"

namespace freshet::test {

/// An algorithm, and the means to hold it to a story.
class AlgorithmCheck {
 public:
  AlgorithmCheck() = default;
  AlgorithmCheck(const AlgorithmCheck&) = delete;
  AlgorithmCheck& operator=(const AlgorithmCheck&) = delete;
  virtual ~AlgorithmCheck() = default;

  virtual Algorithm& algorithm() = 0;

  /// From now on also checks that every change of a value is reported.
  void watch();
  /// Checks the result. Once called, call it after every batch.
  void expect_step(const Step& step, const GraphCheck& graph);

 protected:
  virtual void expect_values(const Step& step, const GraphCheck& graph) const = 0;
  /// A number that changes when the value of `v` does, and not with `Algorithm::scale`.
  virtual double fingerprint(Node node, Vertex v, const Step& step) const = 0;

 private:
  bool watching_ = false;
  Touched touched_;
  /// From the last check; not a number for a node that did not exist.
  std::vector<double> fingerprints_;
};

class WccCheck final : public AlgorithmCheck {
 public:
  WccCheck(const Graph& graph, Wcc::Options options) : graph_(graph), wcc_(graph, options) {}

  Algorithm& algorithm() override { return wcc_; }

 private:
  void expect_values(const Step& step, const GraphCheck& graph) const override;
  double fingerprint(Node node, Vertex v, const Step& step) const override;

  const Graph& graph_;
  Wcc wcc_;
};

class PageRankCheck final : public AlgorithmCheck {
 public:
  /// `index` is that of `options` among the story's rankings.
  PageRankCheck(Graph& graph, const PageRank::Options& options, std::size_t index)
      : options_(options), index_(index), pagerank_(graph, options) {}

  Algorithm& algorithm() override { return pagerank_; }

 private:
  void expect_values(const Step& step, const GraphCheck& graph) const override;
  double fingerprint(Node node, Vertex v, const Step& step) const override;

  PageRank::Options options_;
  std::size_t index_;
  PageRank pagerank_;
};

}  // namespace freshet::test
