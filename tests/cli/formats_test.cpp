#include "cli/shell.hpp"

namespace freshet::cli {
namespace {

using InputFiles = ShellTest;

std::string sample(const std::string& name) {
  return fmt::format("'{}/samples/formats/{}'", FRESHET_SOURCE_DIR, name);
}

TEST_F(InputFiles, TheSamplesAreOneGraphInEveryFormat) {
  const std::string joined = "1 1; 2 1; 3 1; 4 4; 5 4";
  for (const char* name : {"snap.txt", "spreadsheet.csv", "out.dynamic", "events.jsonl"})
    EXPECT_EQ(run("wcc " + sample(name)), "vertex component; " + joined) << name;
  for (const char* name : {"matrix.mtx", "roads.gr", "mesh.graph", "lists.txt"})
    EXPECT_EQ(run("wcc " + sample(name)), "vertex component; " + joined + "; 6 6") << name;
  EXPECT_EQ(run("wcc " + sample("ligra.adj")), "vertex component; 0 0; " + joined + "; 6 6");
  for (const char* name :
       {"spreadsheet.csv", "events.jsonl", "matrix.mtx", "roads.gr", "mesh.graph", "ligra.adj"})
    EXPECT_THAT(run("sssp --source 1 " + sample(name)), HasSubstr("; 2 5 1; 3 2 1; 4 inf")) << name;
}

TEST_F(InputFiles, APipeTakesTheNameOfAFormatThatHasNoRows) {
  const std::string command = "cat " + sample("ligra.adj") + " | freshet run wcc - --sizes --top 1";
  EXPECT_THAT(failure(1, command), HasSubstr("--format ligra"));
  EXPECT_EQ(compact(shell(command + " --format ligra").out), "component size; 1 3");
}

TEST_F(InputFiles, AFormatForWholeGraphsIsMeantForTheBase) {
  EXPECT_THAT(failure(1, "cat " + sample("mesh.graph") + " | freshet run wcc -"),
              HasSubstr("--format metis"));
  const Outcome outcome =
      shell("printf 'op,src,dst\\nadd,0,1\\n' | freshet run wcc - --format ligra --sizes --top 1 --base " +
            sample("ligra.adj"));
  EXPECT_EQ(compact(outcome.out), "component size; 0 4");
}

TEST_F(InputFiles, AFileThatAnInputBringsAlongIsNotOverwritten) {
  write("g.e", "1 2\n");
  write("g.v", "1\n2\n");
  EXPECT_THAT(failure(2, "freshet run wcc g.e --out g.v"), HasSubstr("would overwrite"));
}

TEST_F(InputFiles, DeclaredVerticesAreNoRowsOfABatchAndOutlastTheirEdges) {
  EXPECT_EQ(run("wcc --last 1 --batch 1 --stats s.jsonl " + sample("matrix.mtx")),
            "vertex component; 1 1; 2 2; 3 3; 4 4; 5 4; 6 6");
  EXPECT_EQ(split(read("s.jsonl")).size(), 4);
}

TEST_F(InputFiles, TheSidesOfABipartiteGraphStayApart) {
  write("g", "% bip unweighted\n1 2\n2 1\n");
  EXPECT_EQ(run("wcc g"), "vertex kind component; 1 left 1; 2 left 2; 1 right 2; 2 right 1");
  write("updates", "+ 1 1\n- right:2\n+ right:9\n");
  EXPECT_EQ(run("wcc,bfs --source right:1 updates --base g --last 5 --changes c.tsv --events e.jsonl"),
            "vertex kind component hops parent; 1 left 1 1 right:1; 2 left 1 1 right:1; 1 right 1 0 ; 9 "
            "right right:9 inf ");
  EXPECT_THAT(compact(read("c.tsv")),
              AllOf(HasSubstr("batch change vertex kind"), HasSubstr("1 removed 2 right")));
  EXPECT_THAT(read("e.jsonl"), HasSubstr("\"right:9\""));

  write("likes.csv", "user,item\nann,ann\nbob,ann\n");
  EXPECT_EQ(run("wcc,cdlp likes.csv --header --bipartite --iterations 1"),
            "vertex kind component label; ann left ann right:ann; bob left ann right:ann; ann right ann ann");
}

TEST_F(InputFiles, BadRowsAreCountedAndTheFirstAreShown) {
  std::string text = "src,dst,time\n1,2,5\n\"3,4,5\n";
  for (int i = 0; i < 7; ++i) text += "9\n";
  write("g.csv", text + "2,3,1\n");
  EXPECT_THAT(failure(1, "freshet run wcc g.csv --quiet"),
              AllOf(HasSubstr("g.csv:3: "), HasSubstr("--skip-bad-rows")));
  const Outcome outcome = shell("freshet run wcc g.csv --skip-bad-rows --window 1h");
  EXPECT_EQ(compact(outcome.out), "vertex component; 1 1; 2 1; 3 1");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("g.csv:3: a quote"), HasSubstr("g.csv:7: "),
                                 Not(HasSubstr("g.csv:8: ")), HasSubstr("skipped 8 bad rows")));
  write("all.csv", "src,dst,weight\n1,2,x\n");
  EXPECT_THAT(failure(1, "freshet run sssp all.csv --source 1 --skip-bad-rows --quiet"),
              HasSubstr("every row"));
}

TEST_F(InputFiles, InspectSaysHowAFileIsReadAndWhatItHolds) {
  write("g.csv", "Calls\nto;note;from;time\nb\x1b;x;7;2024-03-02\n7;y;7;2024-03-01\nb\x1b;z;7;2024-03-03\n");
  const Outcome outcome = shell("freshet inspect g.csv | tr -s ' '");
  for (const char* line :
       {"format text", "separator semicolon", "column 1 dst, named \"to\"", "column 2 unused",
        "column 4 time", "rows 3", "vertices 2", "ids 1 integers, 1 text", "loops 1", "repeats 1",
        "out of time order 1", "7 b\\x1b 2024-03-02T00:00:00Z"})
    EXPECT_THAT(outcome.out, HasSubstr(std::string("\n") + line));
  EXPECT_THAT(shell("freshet inspect " + sample("out.bipartite")).out, HasSubstr("2 left, 3 right"));

  write("bad.txt", "1 2\n3\n");
  const Outcome bad = shell("freshet inspect bad.txt");
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.out, HasSubstr("bad.txt:2: "));
}

}  // namespace
}  // namespace freshet::cli
