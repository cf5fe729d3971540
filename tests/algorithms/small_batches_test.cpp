// A small batch must cost what it changes. `Touched::everything` shows a pass over the graph without a clock.

#include <gtest/gtest.h>

#include "algorithms/wcc/components.hpp"
#include "freshet/algorithms/pagerank.hpp"
#include "freshet/algorithms/wcc.hpp"
#include "freshet/base/error.hpp"

namespace freshet {
namespace {

const Delta& apply_rows(Graph& graph, const Rows& rows) {
  const RowSlice all{&rows, 0, rows.size()};
  graph.stage({&all, 1});
  return graph.commit();
}

Rows path(int length) {
  Rows rows;
  for (int i = 0; i < length; ++i) rows.add(i, i + 1);
  return rows;
}

/// How many of 100 batches, `rows(i)`, take a pass over all vertices.
template <class MakeRows>
int full_passes(Graph& graph, Algorithm& algorithm, const MakeRows& rows) {
  int passes = 0;
  for (int i = 0; i < 100; ++i) {
    Touched touched;
    algorithm.report_to(&touched);
    algorithm.update(apply_rows(graph, rows(i)));
    algorithm.report_to(nullptr);
    passes += touched.everything ? 1 : 0;
  }
  return passes;
}

TEST(SmallBatches, OneCostlySplitDoesNotSlowTheDeletionsAfterIt) {
  Graph graph;
  Rows rows = path(100000);
  for (int i = 0; i < 100; ++i) rows.add(5, 7);
  apply_rows(graph, rows);
  Wcc wcc(graph);
  wcc.start();
  wcc.update(apply_rows(graph, Rows().remove(50000, 50001)));
  EXPECT_LE(full_passes(graph, wcc, [](int) { return Rows().remove(5, 7); }), 1);
  EXPECT_EQ(wcc.components(), 2);
}

TEST(SmallBatches, ATightToleranceDoesNotSweepForEveryNewPair) {
  for (const PageRank::Options& options :
       {PageRank::Options{.tolerance = 1e-10}, {.tolerance = 1e-12}, {.damping = 0.99, .tolerance = 1e-9}}) {
    Graph graph;
    apply_rows(graph, path(100000));
    PageRank rank(graph, options);
    rank.start();
    EXPECT_LE(full_passes(graph, rank, [](int i) { return Rows().add(200000 + 2 * i, 200001 + 2 * i); }), 2);
  }
}

TEST(SmallBatches, MergesInAnyOrderLeaveShortChainsOfRecords) {
  constexpr Vertex kVertices = 4096;
  Graph graph;
  Rows rows;
  for (Vertex v = 0; v < kVertices; ++v) rows.add_vertex(v);
  wcc::Components components(graph);
  components.add_singletons(apply_rows(graph, rows).arrived);
  for (Vertex v = kVertices - 1; v > 0; --v) {
    const Edge edge{v, v - 1};
    Buffer<wcc::Handle> merged;
    components.unite({&edge, 1}, merged);
    components.settle(merged);
  }
  int links = 0;
  for (wcc::Handle at = components.handle(kVertices - 1); components[at].link != at; at = components[at].link)
    ++links;
  EXPECT_LE(links, 12);
}

TEST(PageRankOptions, AToleranceThatRoundingCannotKeepIsRefused) {
  Graph graph;
  EXPECT_THROW(PageRank(graph, {.damping = 0.999, .tolerance = 1e-12}), Error);
}

}  // namespace
}  // namespace freshet
