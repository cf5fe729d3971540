// Small inputs with known answers. Ranks given as decimals are NetworkX's, fully converged.

#include "cli/shell.hpp"

namespace freshet::cli {
namespace {

using ::testing::DoubleNear;
using ::testing::Pair;

class Meaning : public ShellTest {
 protected:
  std::string components(const std::string& text, const std::string& flags = "") const {
    write("in.txt", text);
    const std::string table = run("wcc in.txt " + flags);
    EXPECT_EQ(run("wcc in.txt --batch 1 " + flags), table);
    EXPECT_EQ(run("wcc in.txt --batch 2 --recompute " + flags), table);
    return table.substr(std::min(table.size(), std::string("vertex component; ").size()));
  }
};

auto rank(const std::string& id, double value) { return Pair(id, DoubleNear(value, 2e-6)); }

TEST_F(Meaning, IdsOfAll64BitsComeBackExactly) {
  EXPECT_EQ(components("9000000000000000001 7\n7 18446744073709551615\n"),
            "7 7; 9000000000000000001 7; 18446744073709551615 7");
}

TEST_F(Meaning, NegativeIdsSortByValue) {
  EXPECT_EQ(components("-5 3\n3 -9\n8 9\n"), "-9 -9; -5 -9; 3 -9; 8 8; 9 8");
}

TEST_F(Meaning, LeadingZerosMakeText) {
  EXPECT_EQ(components("7 a\n07 b\n007 c\n"), "7 7; 007 007; 07 07; a 7; b 07; c 007");
}

TEST_F(Meaning, ATextIdMayComeLate) {
  write("in.txt", path_graph(200000) + "2 x9\n");
  EXPECT_EQ(run("wcc in.txt --sizes"), "component size; 1 200001");
}

TEST_F(Meaning, AHashInsideAnIdIsNoComment) {
  EXPECT_EQ(components("p#1 q#1\np#2 q#2\n"), "p#1 p#1; p#2 p#2; q#1 p#1; q#2 p#2");
}

TEST_F(Meaning, CountsInCommentsDeclareNothing) {
  EXPECT_EQ(components("# Nodes: 9 Edges: 9\n1 2\n\n2 3"), "1 1; 2 1; 3 1");
}

TEST_F(Meaning, AHeaderIsNoEdge) {
  EXPECT_EQ(components("\xEF\xBB\xBFsrc,dst\r\na,b\r\nb,c\r\n"), "a a; b a; c a");
}

TEST_F(Meaning, AFolderIsReadPartByPart) {
  write("parts/_SUCCESS", "");
  write("parts/.hidden", "8,9\n");
  write("parts/part-0", "src,dst\n1,2\n");
  write("parts/part-1", "src,dst\n");
  write("parts/part-2", "src,dst\n2,3\n");
  EXPECT_EQ(run("wcc parts"), "vertex component; 1 1; 2 1; 3 1");
}

TEST_F(Meaning, AnEmptyFileGivesAHeader) {
  write("in.txt", "");
  EXPECT_EQ(run("wcc,pagerank in.txt"), "vertex component pagerank");
  EXPECT_EQ(run("wcc in.txt --batch 5 --sizes"), "component size");
}

TEST_F(Meaning, RowsTakeEffectInOrderWithinABatch) {
  write("in.txt", "+ 1 2\n- 1 2\n- 3 4\n+ 3 4\n");
  EXPECT_EQ(run("wcc in.txt --stats s.jsonl"), "vertex component; 3 3; 4 3");
  EXPECT_THAT(read("s.jsonl"),
              HasSubstr(R"("rows":4,"added":2,"removed":1,"ignored":1,"vertices":2,"edges":1,)"));
}

TEST_F(Meaning, ADeclaredVertexStaysUntilItIsRemoved) {
  EXPECT_EQ(components("+ 1 2\n+ 2\n+ 5\n+ 5 6\n+ 6 7\n- 1 2\n- 5\n"), "2 2; 6 6; 7 6");
}

TEST_F(Meaning, ADeletionTakesOneCopy) {
  EXPECT_EQ(components("+ 1 2\n+ 1 2\n- 1 2\n", "--simple"), "1 1; 2 1");
  EXPECT_EQ(components("+ 1 2\n- 2 1\n"), "1 1; 2 1");
  EXPECT_EQ(components("+ 1 2\n- 2 1\n", "--undirected"), "");
}

TEST_F(Meaning, TheBaseKeepsItsWeightsForLaterDeletions) {
  write("base.txt", "1 2 5\n3 4 5\n");
  EXPECT_EQ(components("- 1 2 5\n- 3 4 1\n", "--base base.txt"), "3 3; 4 3");
}

TEST_F(Meaning, ALongPathSplitsInTwo) {
  write("base.txt", path_graph(100000));
  write("cut.txt", "- 50000 50001\n");
  EXPECT_EQ(run("wcc base.txt --sizes"), "component size; 1 100000");
  EXPECT_EQ(run("wcc cut.txt --base base.txt --sizes"), "component size; 1 50000; 50001 50000");
}

TEST_F(Meaning, ALoopAloneHasAllTheRank) {
  write("in.txt", "0 0\n");
  EXPECT_THAT(ranks("pagerank in.txt"), ElementsAre(rank("0", 1)));
}

TEST_F(Meaning, DanglingRankIsSpread) {
  write("in.txt", "1 2\n");
  EXPECT_THAT(ranks("pagerank in.txt"), ElementsAre(rank("1", 0.350877), rank("2", 0.649123)));
}

TEST_F(Meaning, DeclaredVerticesShareTheRank) {
  std::string vertices;
  for (int v = 1; v <= 2000; ++v) vertices += fmt::format("{}\n", v);
  write("vertices.txt", vertices);
  write("in.txt", "1 2\n2 3\n");
  const auto values = ranks("pagerank in.txt --vertices vertices.txt --tolerance 1e-10");
  EXPECT_EQ(values.size(), 2000);
  EXPECT_NEAR(values.at("2"), 0.000923881, 1e-9);
  EXPECT_NEAR(values.at("3"), 0.001284694, 1e-9);
}

TEST_F(Meaning, RanksFollowANewEdge) {
  write("ring.txt", "1 2\n2 3\n3 1\n");
  write("tail.txt", "1 4\n");
  EXPECT_THAT(ranks("pagerank ring.txt"),
              ElementsAre(rank("1", 1. / 3), rank("2", 1. / 3), rank("3", 1. / 3)));
  EXPECT_THAT(ranks("pagerank ring.txt tail.txt"), ElementsAre(rank("1", 0.307853), rank("2", 0.213762),
                                                               rank("3", 0.264622), rank("4", 0.213762)));
}

TEST_F(Meaning, ANegativeWeightIsRefusedOnlyWhereItCounts) {
  EXPECT_EQ(components("1 2 2\n1 3 -1\n"), "1 1; 2 1; 3 1");
  EXPECT_THAT(failure(1, "freshet run pagerank in.txt --weighted --quiet"),
              AllOf(HasSubstr("in.txt:2:"), HasSubstr("negative")));
}

// With damping 1/2 and its neighbours dangling, the seed keeps 2/3 and they share the rest.
TEST_F(Meaning, WeightsSplitTheRankOfASeed) {
  write("in.txt", "1 2 2.5e-1\n1 3 7.5E-1\n1 3 9\n4 1 1\n");
  write("seeds.txt", "1\n");
  EXPECT_THAT(ranks("pagerank in.txt --seeds seeds.txt --damping 0.5 --weighted --simple"),
              ElementsAre(rank("1", 2. / 3), rank("2", 1. / 12), rank("3", 1. / 4), rank("4", 0)));
}

TEST_F(Meaning, SeedsMayHaveWeightsAndComeLate) {
  write("in.txt", "x y\na a\nb b\n");
  write("seeds.txt", "a 3\nb 1\n");
  EXPECT_THAT(ranks("pagerank in.txt --pagerank.seeds seeds.txt --batch 1"),
              ElementsAre(rank("a", 0.75), rank("b", 0.25), rank("x", 0), rank("y", 0)));
}

TEST_F(Meaning, ASeedMustBeInTheGraphAtSomeTime) {
  write("in.txt", "+ 1 2\n+ 3 4\n- 1 2\n");
  write("left.txt", "1\n3\n");
  write("never.txt", "3\nnobody\n");
  EXPECT_EQ(ranks("pagerank in.txt --seeds left.txt --batch 1").size(), 2);
  EXPECT_THAT(failure(1, "freshet run pagerank in.txt --seeds never.txt --quiet"),
              HasSubstr("never.txt: vertex \"nobody\" was never in the graph"));
}

}  // namespace
}  // namespace freshet::cli
