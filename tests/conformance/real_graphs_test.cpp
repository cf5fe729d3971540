// Public graphs with known components. FRESHET_TEST_DATA names the folder that holds them, under real/.

#include <gtest/gtest.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "freshet/algorithms/wcc.hpp"
#include "freshet/io/source.hpp"
#include "support/trial.hpp"

namespace freshet::test {
namespace {

struct RealGraph {
  std::string name;
  std::string file;
  std::uint64_t vertices;
  std::uint64_t rows;
  std::uint64_t components;
  std::uint64_t largest;
};

void PrintTo(const RealGraph& graph, std::ostream* out) { *out << graph.name; }

class RealGraphs : public testing::TestWithParam<RealGraph> {
 protected:
  static constexpr std::size_t kBatchRows = 5000;

  void SetUp() override {
    if (data_folder().empty()) GTEST_SKIP() << "FRESHET_TEST_DATA is not set";
    path_ = std::filesystem::path(data_folder()) / "real" / GetParam().file;
  }

  /// Adds the file's edges and vertices, or deletes them again, batch by batch.
  void stream(Op op, Graph& graph, Wcc& wcc) const {
    const auto source = open_source(path_);
    for (auto slices = source->next(kBatchRows); !slices.empty(); slices = source->next(kBatchRows)) {
      Rows rows;
      for (const RowSlice& slice : slices) {
        for (std::size_t i = slice.begin; i < slice.end; ++i) {
          const Op own = is_about_an_edge(slice.rows->op(i)) ? op
                         : op == Op::kAddEdge                ? Op::kAddVertex
                                                             : Op::kReleaseVertex;
          rows.append(own, slice.rows->sources[i], slice.rows->targets[i], kNoWeight);
        }
      }
      graph.stage(std::array{RowSlice{&rows, 0, rows.size()}});
      wcc.update(graph.commit());
    }
  }

  static void expect_known_figures(const Graph& graph, const Wcc& wcc) {
    EXPECT_EQ(graph.vertex_count(), GetParam().vertices);
    EXPECT_EQ(graph.edge_count(), GetParam().rows);
    EXPECT_EQ(wcc.components(), GetParam().components);
    EXPECT_EQ(wcc.largest(), GetParam().largest);
  }

 private:
  std::string path_;
};

INSTANTIATE_TEST_SUITE_P(
    Public, RealGraphs,
    testing::Values(RealGraph{"WikiVote", "wiki-Vote.txt", 7115, 103'689, 24, 7066},
                    RealGraph{"Enron", "email-Enron.txt.gz", 36'692, 367'662, 1065, 33'696},
                    RealGraph{"CollegeMsg", "CollegeMsg.txt.gz", 1899, 59'835, 4, 1893},
                    RealGraph{"MathOverflow", "sx-mathoverflow.txt.gz", 24'818, 506'550, 104, 24'668},
                    RealGraph{"BitcoinOtc", "soc-sign-bitcoinotc.csv.gz", 5881, 35'592, 4, 5875},
                    RealGraph{"Infectious", "out.sociopatterns-infectious", 410, 17'298, 1, 410},
                    RealGraph{"Netscience", "netscience.mtx", 1589, 2742, 396, 379},
                    RealGraph{"Rome", "rome99.gr", 3353, 8870, 1, 3353},
                    RealGraph{"AstroPh", "astro-ph.graph", 16'706, 121'251, 1029, 14'845}),
    testing::PrintToStringParamName());

TEST_P(RealGraphs, HaveTheirKnownComponentsWithoutKeepingEdges) {
  Graph graph({.insert_only = true, .keep_edges = false});
  Wcc wcc(graph);
  wcc.start();
  stream(Op::kAddEdge, graph, wcc);
  expect_known_figures(graph, wcc);
}

TEST_P(RealGraphs, HaveThemAgainAfterEverythingIsDeletedAndRestored) {
  Graph graph;
  Wcc wcc(graph);
  wcc.start();
  stream(Op::kAddEdge, graph, wcc);
  expect_known_figures(graph, wcc);
  stream(Op::kRemoveEdge, graph, wcc);
  EXPECT_EQ(graph.vertex_count(), 0);
  EXPECT_EQ(wcc.components(), 0);
  stream(Op::kAddEdge, graph, wcc);
  expect_known_figures(graph, wcc);
}

}  // namespace
}  // namespace freshet::test
