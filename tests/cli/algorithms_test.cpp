// The algorithms of the history and monotone engines, from the command line.

#include "cli/shell.hpp"

namespace freshet::cli {
namespace {

using ::testing::ContainsRegex;
using ::testing::StartsWith;

class Algorithms : public ShellTest {
 protected:
  Algorithms() {
    write("in.txt", "1 2 2.5e-1\n2 3 1E+1\n1 3 1.1e1\n4 1 1\n");
    write("seeds.txt", "1 red\n3 blue\n");
  }

  std::string refusal(int status, const std::string& arguments) const {
    return failure(status, "freshet run --quiet " + arguments);
  }
};

TEST_F(Algorithms, PathsComeWithTheirParents) {
  EXPECT_EQ(run("sssp in.txt --source 1"), "vertex distance parent; 1 0 ; 2 0.25 1; 3 10.25 2; 4 inf ");
  EXPECT_EQ(run("bfs in.txt --source 1"), "vertex hops parent; 1 0 ; 2 1 1; 3 1 1; 4 inf ");
  EXPECT_EQ(run("khop in.txt --source 4 --hops 1"), "vertex hops parent; 1 1 4; 2 inf ; 3 inf ; 4 0 ");
}

TEST_F(Algorithms, ATextIdMayComeLate) {
  write("late.txt", "1 2 1\n2 x9 2\n");
  EXPECT_THAT(run("sssp late.txt --source 1 --batch 1"), HasSubstr("x9 3 2"));
}

TEST_F(Algorithms, PathToListsOnePath) {
  EXPECT_EQ(run("sssp in.txt --source 4 --path-to 3"),
            "vertex distance parent; 4 0 ; 1 1 4; 2 1.25 1; 3 11.25 2");
  EXPECT_EQ(run("bfs in.txt --source 4 --path-to 3"), "vertex hops parent; 4 0 ; 1 1 4; 3 2 1");
  EXPECT_EQ(run("bfs in.txt --source 1 --path-to 4"), "vertex hops parent");
  EXPECT_EQ(run("bfs in.txt --source 1 --path-to 1"), "vertex hops parent; 1 0 ");
  EXPECT_THAT(refusal(1, "bfs in.txt --source 1 --path-to 9"), HasSubstr("\"9\""));
}

TEST_F(Algorithms, NothingIsReachedUntilTheSourceArrives) {
  write("u.txt", "+ 1 2\n+ s 1\n- s\n");
  run("bfs u.txt --source s --batch 1 --changes c.tsv");
  EXPECT_EQ(compact(read("c.tsv")),
            "batch change vertex hops parent; 1 added 1 inf ; 1 added 2 inf ; "
            "2 changed 1 1 s; 2 changed 2 2 1; 2 added s 0 ; "
            "3 changed 1 inf ; 3 changed 2 inf ; 3 removed s 0 ");
}

TEST_F(Algorithms, ASourceThatNeverArrivesIsAnError) {
  for (const std::string name : {"bfs", "sssp", "khop"}) {
    EXPECT_THAT(refusal(1, name + " in.txt --source 01"), HasSubstr("\"01\" was never in the graph"));
    EXPECT_THAT(refusal(2, name + " in.txt"), HasSubstr("needs --source"));
  }
}

TEST_F(Algorithms, AWeightWithoutMeaningIsRefusedByLine) {
  for (const std::string weight : {"-1", "nan", "inf"}) {
    write("bad.txt", "1 2 2\n1 3 " + weight + "\n");
    for (const std::string call :
         {"sssp --source 1", "pagerank --iterations 3 --weighted", "coem --seeds seeds.txt --weighted",
          "label-spreading --seeds seeds.txt --weighted", "als,sssp --source 1"})
      EXPECT_THAT(refusal(1, call + " bad.txt"), AllOf(HasSubstr("bad.txt:2: "), HasSubstr("weight")));
    EXPECT_THAT(run("bfs bad.txt --source 1"), HasSubstr("3 1 1"));
  }
}

TEST_F(Algorithms, ARatingMayBeNegativeButMustBeANumber) {
  write("ratings.txt", "1 2 2\n1 3 -1\n");
  EXPECT_THAT(run("als ratings.txt --rank 1"), ContainsRegex("^vertex user_1 item_1; .*; 3 0 -[0-9]"));
  write("bad.txt", "1 2 2\n1 3 nan\n");
  EXPECT_THAT(refusal(1, "als bad.txt"), HasSubstr("bad.txt:2: "));
  EXPECT_THAT(refusal(2, "als ratings.txt --undirected"), HasSubstr("directed"));
}

TEST_F(Algorithms, AParameterOutOfRangeIsRefusedByName) {
  for (const std::string call :
       {"pagerank --iterations 0", "cdlp --iterations 10001", "cdlp --history-rounds -1",
        "pagerank --iterations 3 --epsilon 0.6", "als --epsilon nan", "als --rank 33",
        "als --regularization 0", "khop --source 1 --hops -1", "label-spreading --seeds seeds.txt --alpha 1",
        "belief-propagation --seeds seeds.txt --homophily 0",
        "belief-propagation --seeds seeds.txt --certainty 1", "wcc --engine monotonic"}) {
    const std::vector<std::string> words = split(call, ' ');
    EXPECT_THAT(refusal(2, call + " in.txt"), HasSubstr(words[words.size() - 2]));
  }
}

TEST_F(Algorithms, ParametersThatDoNotGoTogetherAreRefused) {
  EXPECT_THAT(refusal(2, "pagerank in.txt --iterations 3 --tolerance 1e-3"), HasSubstr("one of them"));
  EXPECT_THAT(refusal(2, "pagerank in.txt --epsilon 0.1"), HasSubstr("only with iterations"));
  EXPECT_THAT(refusal(2, "als in.txt --epsilon 0.1 --verify"), HasSubstr("cannot be verified"));
}

TEST_F(Algorithms, SeedsMustHaveUsableLabels) {
  EXPECT_THAT(run("coem in.txt --seeds seeds.txt"), StartsWith("vertex label confidence; 1 red 1; "));
  write("bad.txt", "1 red\n3\n");
  EXPECT_THAT(refusal(1, "coem in.txt --seeds bad.txt"), HasSubstr("bad.txt:2: "));
  write("one.txt", "1 red\n3 red\n");
  EXPECT_THAT(refusal(2, "belief-propagation in.txt --seeds one.txt"), HasSubstr("only one"));
}

TEST_F(Algorithms, AnEmptyFileGivesAHeader) {
  write("empty.txt", "");
  EXPECT_EQ(run("cdlp,pagerank empty.txt --cdlp.iterations 2 --pagerank.iterations 2"),
            "vertex label pagerank");
  EXPECT_EQ(run("wcc empty.txt --engine monotone"), "vertex component");
}

TEST_F(Algorithms, ValuesThatKeepOvertakingEachOtherTakeNoQuadraticWork) {
  // Cheap pairs come before a long path, and the teeth of a comb are each a little shorter than the last.
  std::string pairs_and_path;
  std::string comb;
  for (int i = 1; i < 30'000; ++i) {
    const std::string edge = std::to_string(i) + " " + std::to_string(i + 1);
    if (i > 5000 || i % 2 == 1) pairs_and_path += edge + "\n";
    comb += "0 " + std::to_string(i) + " " + std::to_string(2 * i) + "\n" + edge + " 1\n";
  }
  write("path.txt", pairs_and_path);
  write("comb.txt", comb);
  for (const std::string call : {"wcc path.txt --engine monotone", "sssp comb.txt --source 0"}) {
    run(call + " --verify --stats s.jsonl");
    const std::string stats = read("s.jsonl");
    const std::string key = "\"edges_processed\":";
    EXPECT_LT(std::stol(stats.substr(stats.find(key) + key.size())), 5'000'000) << call;
  }
}

TEST_F(Algorithms, RoundsKeepTheirBoundWhenJumpsAreRare) {
  write("k4.txt", "1 2\n1 3\n1 4\n2 1\n2 3\n2 4\n3 1\n3 2\n3 4\n4 1\n4 2\n4 3\n5 1\n5 2\n5 3\n");
  for (const std::string epsilon : {"0", "1%"}) {
    const std::string table =
        run("pagerank k4.txt --batch 8 --iterations 10 --damping 0.999 --verify --epsilon " + epsilon);
    EXPECT_NEAR(std::stod(table.substr(table.rfind(' '))), 0.001 / 5, epsilon == "0" ? 1e-10 : 1e-4);
  }
}

TEST_F(Algorithms, StatsShowTheWorkOfEach) {
  const std::string history = R"("edges_processed": ?[0-9]+, ?"rounds_refined": ?[0-9]+, ?"history_bytes")";
  for (const auto& [call, keys] : std::map<std::string, std::string>{
           {"pagerank --iterations 3", history},
           {"cdlp", R"("communities".*"largest".*)" + history},
           {"label-spreading --seeds seeds.txt", history},
           {"coem --seeds seeds.txt", history},
           {"belief-propagation --seeds seeds.txt", history},
           {"als", R"("rmse".*)" + history},
           {"sssp --source 1", R"("reached": ?3,.*"edges_processed")"},
           {"wcc --engine monotone", R"("components": ?1,.*"largest": ?4,.*"edges_processed")"}}) {
    run(call + " in.txt --batch 2 --stats s.jsonl");
    EXPECT_THAT(split(read("s.jsonl")),
                ElementsAre(HasSubstr('"' + split(call, ' ')[0] + "\":"), ContainsRegex(keys)));
  }
}

}  // namespace
}  // namespace freshet::cli
