#include "cli/shell.hpp"

namespace freshet::cli {
namespace {

class Failure : public ShellTest {
 protected:
  Failure() { write("in.txt", "1 2\n2 3\n"); }
};

TEST_F(Failure, AMalformedRowLeavesWholeBatchesAndTheOldTable) {
  write("bad.txt", "1 2\n3 4\n5 6\n7\n8 9\n");
  write("out.tsv", "yesterday");
  EXPECT_THAT(failure(1,
                      "freshet run wcc bad.txt --batch 2 --out out.tsv --changes c.tsv --stats s.jsonl "
                      "--snapshots d --quiet"),
              AllOf(HasSubstr("bad.txt:4: "), HasSubstr("; ")));
  EXPECT_EQ(read("out.tsv"), "yesterday");
  EXPECT_EQ(compact(read("c.tsv")),
            "batch change vertex component; 1 added 1 1; 1 added 2 1; 1 added 3 3; 1 added 4 3");
  EXPECT_EQ(split(read("s.jsonl")).size(), 1);
  EXPECT_THAT(split(shell("LC_ALL=C ls -A . d").out),
              ElementsAre(".:", ".err", ".out", "bad.txt", "c.tsv", "d", "in.txt", "out.tsv", "s.jsonl", "",
                          "d:", "000001.tsv"));
}

TEST_F(Failure, LogsLastUntilABatchIsPublished) {
  const std::string old(1000, 'x');
  write("bad.txt", "1 2\n3\n");
  write("s.jsonl", old);
  write("c.tsv", old);
  failure(1, "freshet run wcc bad.txt --stats s.jsonl --changes c.tsv --quiet");
  failure(2, "freshet run wcc in.txt --stats s.jsonl --changes c.xlsx");
  EXPECT_EQ(read("s.jsonl") + read("c.tsv"), old + old);
  run("wcc in.txt --stats s.jsonl --changes c.tsv");
  EXPECT_THAT(read("s.jsonl") + read("c.tsv"), Not(HasSubstr("xx")));
}

TEST_F(Failure, SnapshotsOfTwoRunsDoNotMix) {
  run("wcc in.txt --snapshots d --batch 1");
  EXPECT_THAT(failure(2, "freshet run wcc in.txt --snapshots d/"), HasSubstr("already holds snapshots"));
}

TEST_F(Failure, AMisleadingSuffixIsRefused) {
  for (const std::string call :
       {"run wcc in.txt --out o.json", "run wcc in.txt --stats s.jsonl.gz", "run wcc in.txt --stats s.csv",
        "generate sparse --vertices 9 --edges 9 --out g.txt.gz"})
    EXPECT_THAT(failure(2, "freshet " + call), HasSubstr("does not write")) << call;
}

TEST_F(Failure, IgnoredDeletionsAreCounted) {
  write("u.txt", "+ 1 2 1700000000\n- 1 2 1700000500\n");
  EXPECT_THAT(shell("freshet run wcc u.txt").err,
              AllOf(HasSubstr("ignored 1 deletion"), HasSubstr("--columns weight=none")));
  EXPECT_THAT(shell("freshet run wcc u.txt --columns weight=none").err, Not(HasSubstr("ignored")));
}

TEST_F(Failure, PipesThatAreFilledInOrderDoNotHang) {
  write("long.txt", path_graph(300000));
  write("u.txt", "- 1 2\n");
  ASSERT_EQ(shell("mkfifo a b").status, 0);
  const Outcome outcome =
      shell("timeout 20 sh -c 'cat long.txt >a; cat u.txt >b' & timeout 20 '" FRESHET_EXECUTABLE
            "' run wcc a b --sizes; wait");
  EXPECT_EQ(compact(outcome.out), "component size; 2 299999");
}

TEST_F(Failure, AMissingFileIsFoundBeforeAnythingIsWritten) {
  EXPECT_THAT(failure(1, "freshet run wcc in.txt absent.txt --stats s.jsonl"), HasSubstr("absent.txt: "));
  EXPECT_FALSE(exists("s.jsonl"));
}

TEST_F(Failure, ATruncatedArchiveIsNoShorterGraph) {
  write("long.txt", path_graph(50000));
  ASSERT_EQ(shell("gzip long.txt && head -c 100000 long.txt.gz >cut.txt.gz").status, 0);
  EXPECT_THAT(failure(1, "freshet run wcc cut.txt.gz --out out.tsv --quiet"), HasSubstr("cut.txt.gz"));
  EXPECT_FALSE(exists("out.tsv"));
}

TEST_F(Failure, AFullDiskIsReported) {
  for (const std::string output : {">/dev/full", "--stats /dev/full", "--changes /dev/full"})
    EXPECT_THAT(failure(1, "freshet run wcc in.txt --quiet " + output), HasSubstr("space")) << output;
}

TEST_F(Failure, ATableThatDoesNotFitDoesNotAppear) {
  write("long.txt", path_graph(50000));
  EXPECT_THAT(failure(1, "ulimit -f 64; freshet run wcc long.txt --out out.tsv --quiet"),
              HasSubstr("out.tsv: "));
  EXPECT_FALSE(exists("out.tsv"));
}

TEST_F(Failure, OutputsAreOpenedBeforeTheWork) {
  EXPECT_THAT(failure(1, "freshet run wcc in.txt --out nowhere/out.tsv --stats s.jsonl"),
              HasSubstr("nowhere/out.tsv: "));
  EXPECT_FALSE(exists("s.jsonl"));
  EXPECT_THAT(failure(1, "freshet run wcc in.txt --snapshots in.txt/days"), HasSubstr("in.txt/days: "));
}

TEST_F(Failure, NoOutputOverwritesAnInputOrAnotherOutput) {
  write("days/000001.tsv", "1 2\n");
  ASSERT_EQ(shell("ln in.txt hard.txt && ln -s in.txt soft.txt && ln -s a ahead").status, 0);
  for (const std::string arguments :
       {"in.txt --out ./in.txt", "in.txt --stats hard.txt", "in.txt --changes soft.txt",
        "- --stats in.txt <in.txt", "in.txt --out a --stats days/../a", "in.txt --out a --stats ahead",
        "days/000001.tsv --snapshots days/", "in.txt --snapshots d --out d/000002.tsv", "in.txt >>in.txt"}) {
    EXPECT_THAT(failure(2, "freshet run wcc " + arguments), HasSubstr("would overwrite")) << arguments;
  }
  EXPECT_THAT(failure(2, "freshet run wcc days --stats days/s.jsonl"), HasSubstr("a part of the input"));
  EXPECT_THAT(failure(2, "freshet run wcc in.txt --stats - --changes -"), HasSubstr("standard output"));
  EXPECT_EQ(read("in.txt"), "1 2\n2 3\n");
  EXPECT_EQ(run("wcc in.txt --stats /dev/null --changes /dev/null --sizes"), "component size; 1 3");
}

TEST_F(Failure, AWrongCallGetsOneLineThatHelps) {
  const std::map<std::string, std::string> advice{
      {"", "name a command"},
      {"rnu wcc in.txt", "did you mean run?"},
      {"run", "name an algorithm"},
      {"run wcc", "name an input"},
      {"run pagernak in.txt", "did you mean pagerank?"},
      {"run in.txt", "choose from wcc, pagerank"},
      {"run wcc,wcc in.txt", "named twice"},
      {"run wcc - --base -", "only once"},
      {"run wcc in.txt --bacth 5", "did you mean --batch?"},
      {"run pagerank in.txt --tol=1e-3", "did you mean --tolerance?"},
      {"run wcc in.txt --frobnicate", "see freshet run --help"},
      {"run wcc in.txt --batch", "--batch"},
      {"run wcc in.txt --out --quiet", "--out needs its FILE"},
      {"run wcc in.txt --batch 0", "from 1 up"},
      {"run wcc in.txt --batch 1.5", "not \"1.5\""},
      {"run wcc in.txt --threads 1M", "from 1 to 4096"},
      {"run wcc in.txt --numa interleaved", "did you mean interleave?"},
      {"run wcc in.txt --header --no-header", "excludes"},
      {"run wcc in.txt --separator ab", "one character"},
      {"run wcc in.txt --change-threshold -1", "a share"},
      {"run wcc in.txt --damping 0.5", "a parameter of pagerank"},
      {"run pagerank in.txt --damping 1", "from 0 to 0.999"},
      {"run pagerank in.txt --tolerance nan", "from 1e-12 to 0.1"},
      {"run pagerank in.txt --sizes", "no groups"},
      {"run pagerank in.txt --by pagerank", "add --top"},
      {"run pagerank in.txt --top 1 --by pagerang", "did you mean pagerank?"},
      {"algorithms wc", "did you mean wcc?"},
      {"algorithms wcc pagerank", "too many"},
      {"generate raod --vertices 9 --edges 9", "did you mean road?"},
      {"generate road --edges 9", "--vertices is required"},
  };
  for (const auto& [arguments, words] : advice)
    EXPECT_THAT(failure(2, "freshet " + arguments), HasSubstr(words)) << arguments;
}

TEST_F(Failure, ABadListOfSeedsIsNamed) {
  write("none.txt", "# nobody\n");
  write("negative.txt", "1 -2\n");
  EXPECT_THAT(failure(1, "freshet run pagerank in.txt --seeds none.txt"),
              HasSubstr("none.txt:1: names no vertex"));
  EXPECT_THAT(failure(1, "freshet run pagerank in.txt --seeds negative.txt"), HasSubstr("is negative"));
}

}  // namespace
}  // namespace freshet::cli
