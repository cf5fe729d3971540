#include "support/algorithm_check.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace freshet::test {

void AlgorithmCheck::watch() {
  watching_ = true;
  algorithm().report_to(&touched_);
}

void AlgorithmCheck::expect_step(const Step& step, const GraphCheck& graph) {
  ASSERT_NO_FATAL_FAILURE(expect_values(step, graph));
  if (!watching_) return;

  // Dividing by the scale rounds.
  constexpr double kRounding = 1e-14;
  constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();
  fingerprints_.resize(step.graph.exists.size(), kAbsent);
  std::ranges::sort(touched_.vertices);
  for (Node node = 0; node < fingerprints_.size(); ++node) {
    const Vertex v = graph.vertex(node);
    const double now = v == kNoVertex ? kAbsent : fingerprint(node, v, step);
    const double before = std::exchange(fingerprints_[node], now);
    if (std::abs(now - before) > kRounding * std::abs(now) && !touched_.everything) {
      ASSERT_TRUE(std::ranges::binary_search(touched_.vertices, v))
          << fmt::format("node {} went from {} to {} unreported", node, before, now);
    }
  }
  touched_ = {};
}

void WccCheck::expect_values(const Step& step, const GraphCheck& graph) const {
  const Components& expected = step.components;
  for (Node node = 0; node < expected.label.size(); ++node) {
    const Vertex v = graph.vertex(node);
    if (v == kNoVertex) continue;
    const Vertex label = graph.vertex(expected.label[node]);
    ASSERT_EQ(wcc_.label(v), label) << "node " << node;
    ASSERT_TRUE(wcc_.value(v) == graph_.ids()[label]) << "node " << node;
    ASSERT_EQ(wcc_.size(v), expected.size[node]) << "node " << node;
  }
  EXPECT_EQ(wcc_.components(), expected.count);
  EXPECT_EQ(wcc_.largest(), expected.largest);
}

double WccCheck::fingerprint(Node node, Vertex /*v*/, const Step& step) const {
  return step.components.label[node];
}

void PageRankCheck::expect_values(const Step& step, const GraphCheck& graph) const {
  SCOPED_TRACE(fmt::format("PageRank {}, tolerance {}", index_, options_.tolerance));
  const std::vector<double>& exact = step.ranks[index_];
  double error = 0;
  for (Node node = 0; node < exact.size(); ++node) {
    if (graph.vertex(node) == kNoVertex) continue;
    const double rank = pagerank_.value(graph.vertex(node));
    ASSERT_GE(rank, 0) << "node " << node;
    error += std::abs(rank - exact[node]);
    if (options_.seeds.empty()) {
      ASSERT_NEAR(rank, exact[node], 100 * options_.tolerance * exact[node] + kOracleError)
          << "node " << node;
    }
  }
  EXPECT_LE(error, pagerank_.error_bound() + kOracleError);
  EXPECT_LE(pagerank_.error_bound(), options_.tolerance);
}

double PageRankCheck::fingerprint(Node /*node*/, Vertex v, const Step& /*step*/) const {
  return pagerank_.scale() == 0 ? 0 : pagerank_.value(v) / pagerank_.scale();
}

}  // namespace freshet::test
