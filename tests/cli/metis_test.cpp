#include "cli/shell.hpp"

namespace freshet::cli {
namespace {

using MetisFiles = ShellTest;

TEST_F(MetisFiles, GiveEachEdgeOnceAndKeepIsolatedVertices) {
  write("g.graph", "% a path and a loner\n4 2\n2\n1 4\n\n2\n");
  EXPECT_EQ(run("wcc g.graph --batch 1"), "vertex component; 1 1; 2 1; 3 3; 4 1");
  EXPECT_EQ(compact(shell("gzip g.graph && freshet partition g.graph.gz --method random --parts 1").out),
            "src dst part; 1 2 0; 2 4 0");
}

TEST_F(MetisFiles, GiveTheWeightsOfEdgesAndSkipThoseOfVertices) {
  write("g.metis", "3 2 111 2\n9 9 9 2 5\n9 9 9 1 5 3 7\n9 9 9 2 7");
  EXPECT_THAT(run("sssp g.metis --source 3"), HasSubstr("; 1 12"));
}

TEST_F(MetisFiles, MayHaveAHubWhoseLineIsLongerThanAChunk) {
  constexpr int kLeaves = 700'000;
  std::string text = fmt::format("{} {}\n", kLeaves + 1, kLeaves);
  for (int leaf = 0; leaf < kLeaves; ++leaf) text += fmt::format("{} ", leaf + 2);
  for (int leaf = 0; leaf < kLeaves; ++leaf) text += "\n1";
  write("star.graph", text);
  EXPECT_EQ(compact(shell("freshet run wcc star.graph --sizes").out), "component size; 1 700001");
}

TEST_F(MetisFiles, AreRefusedWhereTheyBreakTheirPromises) {
  for (const auto& [text, message] : {std::pair("3 1\n2\n1\n", "ends after 2 vertices"),
                                      {"2 1\n3\n1\n", "g.graph:2: vertex 3 is not from 1 to 2"},
                                      {"2 1\n2x\n1\n", "\"2x\" is not a whole number"},
                                      {"3 1\n2\n\n1\n", "only one of its ends"},
                                      {"2 1 1\n2\n1 5\n", "is missing"},
                                      {"50000000 7\n7 9\n", "too short"},
                                      {"0 1\n1 2\n", "--format text"}}) {
    write("g.graph", text);
    EXPECT_THAT(failure(1, "freshet run wcc g.graph --quiet"), HasSubstr(message));
  }
  EXPECT_EQ(run("wcc g.graph --columns src=1,dst=2"), "vertex component; 0 0; 1 0; 2 0");
}

}  // namespace
}  // namespace freshet::cli
