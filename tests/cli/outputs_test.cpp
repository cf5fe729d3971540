#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "cli/shell.hpp"

namespace freshet::cli {
namespace {

using ::testing::MatchesRegex;
using ::testing::StartsWith;

class Output : public ShellTest {
 protected:
  Output() { write("in.txt", "5 6\n1 2\n3 2\n4 2\n8 9\n9 7\n"); }

  /// What a terminal receives from `command`, which must be less than its buffer holds.
  std::string on_terminal(const std::string& command) const {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    std::array<char, 4096> text{};
    EXPECT_TRUE(terminal >= 0 && unlockpt(terminal) == 0 &&
                ptsname_r(terminal, text.data(), text.size()) == 0);
    shell(fmt::format("{} >{} 2>&1", command, text.data()));
    std::string received;
    for (ssize_t size = 0; (size = ::read(terminal, text.data(), text.size())) > 0;)
      received.append(text.data(), size);
    close(terminal);
    std::erase(received, '\r');
    return received;
  }
};

TEST_F(Output, InertCellsAreNotedOnceForAllFiles) {
  write("odd.txt", "1 =a\n1 @b\n1 -2\n");
  const auto notes = [&](const std::string& options) {
    return split(shell("freshet run wcc odd.txt " + options).err);
  };
  EXPECT_THAT(notes("--out t.csv"), ElementsAre(HasSubstr("odd.txt"), HasSubstr("before 2 CSV cells")));
  EXPECT_THAT(notes("--out t.csv --changes c.csv"),
              ElementsAre(HasSubstr("odd.txt"), HasSubstr("before 4 CSV cells")));
  EXPECT_THAT(notes("--out t.tsv --changes c.jsonl"), ElementsAre(HasSubstr("odd.txt")));
  EXPECT_THAT(notes("--out t.csv --quiet"), ElementsAre());
}

TEST_F(Output, OnlyResultsGoToStandardOutput) {
  const Outcome outcome = shell("freshet run wcc in.txt");
  EXPECT_EQ(compact(outcome.out), "vertex component; 1 1; 2 1; 3 1; 4 1; 5 5; 6 5; 7 7; 8 7; 9 7");
  EXPECT_THAT(split(outcome.err), ElementsAre(HasSubstr("in.txt")));
  EXPECT_EQ(shell("freshet run wcc - --quiet <in.txt").out, outcome.out);
  EXPECT_EQ(shell("freshet run wcc in.txt --quiet").err, "");
}

TEST_F(Output, TheNameOfTheFileChoosesItsFormat) {
  EXPECT_EQ(run("wcc in.txt --out a.csv --sizes"), "");
  EXPECT_THAT(read("a.csv"), StartsWith("component,size"));
}

TEST_F(Output, TopRanksByScoreOrElseBySize) {
  EXPECT_THAT(run("wcc,pagerank in.txt --top 2"),
              MatchesRegex("vertex component pagerank; 2 1 [0-9.]+; 7 7 [0-9.]+"));
  EXPECT_THAT(run("wcc,pagerank in.txt --top 1 --by component"), MatchesRegex("[a-z ]+; 1 1 [0-9.]+"));
  EXPECT_EQ(run("wcc in.txt --top 5"), "vertex component; 1 1; 2 1; 3 1; 4 1; 7 7");
  EXPECT_EQ(run("pagerank,wcc in.txt --sizes --top 2"), "component size; 1 4; 7 3");
}

TEST_F(Output, ChangesListOnlyWhatABatchChanged) {
  write("base.txt", "m n\nx y\n");
  write("updates.txt", "+ a b\n+ n x\n- m n\n");
  run("wcc updates.txt --base base.txt --batch 1 --changes c.tsv");
  EXPECT_EQ(compact(read("c.tsv")),
            "batch change vertex component; 0 added m m; 0 added n m; 0 added x x; 0 added y x; "
            "1 added a a; 1 added b a; 2 changed x m; 2 changed y m; "
            "3 removed m m; 3 changed n n; 3 changed x n; 3 changed y n");
}

TEST_F(Output, TheThresholdSaysWhichRanksHaveChanged) {
  write("loops.txt", "1 1\n2 2\n3 3\n4 4\n5 5\n");
  // The rank of 1 is 1, 1/2, 1/3, 1/4 and 1/5.
  EXPECT_THAT(
      run("pagerank loops.txt --batch 1 --changes - --change-threshold 60%"),
      AllOf(HasSubstr("; 3 changed 1 "), Not(HasSubstr("; 2 changed")), Not(HasSubstr("; 4 changed"))));
}

TEST_F(Output, StatsHaveALineForEachBatch) {
  run("wcc,pagerank in.txt in.txt --base in.txt --batch 5 --stats s.jsonl");
  const std::vector<std::string> lines = split(read("s.jsonl"));
  ASSERT_THAT(lines,
              ElementsAre(StartsWith(R"({"batch":0,"rows":6,)"), StartsWith(R"({"batch":1,"rows":5,)"),
                          StartsWith(R"({"batch":2,"rows":5,)"), StartsWith(R"({"batch":3,"rows":2,)")));
  const std::string last = fmt::format(
      R"(\{{"batch":3,"rows":2,"added":2,"removed":0,"ignored":0,"vertices":9,"edges":18,"read_ms":{0},)"
      R"("store_ms":{0},"compute_ms":{0},"publish_ms":{0},"total_ms":{0},)"
      R"("wcc":\{{"components":3,"largest":4,"compute_ms":{0}\}},)"
      R"("pagerank":\{{"error_bound":[0-9.e-]+,"compute_ms":{0}\}},"numa":\{{[^}}]*\}}\}})",
      R"([0-9]+\.[0-9]{6})");
  EXPECT_THAT(lines[3], MatchesRegex(last));
}

TEST_F(Output, EachOfManyInputsIsABatchWithASnapshot) {
  for (int i = 1; i <= 60; ++i) write(fmt::format("day{:02}.txt", i), fmt::format("{} {}\n", i, i + 1));
  write("day61.txt", "- 1 2\n");
  EXPECT_EQ(shell("ulimit -n 32; freshet run wcc day*.txt --snapshots days/all --sizes").out,
            "component\tsize\n2\t60\n");
  EXPECT_EQ(compact(read("days/all/000002.tsv")), "vertex component; 1 1; 2 1; 3 1");
  EXPECT_EQ(split(shell("ls -A days/all").out).size(), 61);
}

TEST_F(Output, ATableOfManyPiecesIsTheSameAtAnyThreadCount) {
  ASSERT_EQ(shell("freshet generate road --vertices 160k --edges 200k --ids text --out g.txt").status, 0);
  const std::string serial = shell("freshet run wcc g.txt --threads 1 --verify").out;
  EXPECT_GT(split(serial).size(), 140000);
  EXPECT_TRUE(shell("freshet run wcc g.txt --threads 7 --batch 30k --numa off").out == serial);
}

TEST_F(Output, GeneratedUpdatesFitTheirGraph) {
  const std::string generate = "freshet generate social --vertices 300 --edges 2k --seed 4";
  ASSERT_EQ(shell(generate + " >g.txt && " + generate + " --updates 400 --deletions 25% --out u.txt").status,
            0);
  run("wcc,pagerank u.txt --base g.txt --stats s.jsonl");
  EXPECT_THAT(read("s.jsonl"), HasSubstr(R"("rows":400,"added":300,"removed":100,"ignored":0)"));
}

TEST_F(Output, AClosedPipeEndsTheRunQuietly) {
  write("long.txt", path_graph(100000));
  const Outcome outcome = shell("trap '' PIPE; freshet run wcc long.txt --quiet | head -n 1");
  EXPECT_EQ(outcome.out, "vertex\tcomponent\n");
  EXPECT_EQ(outcome.err, "");
}

TEST_F(Output, ATerminalGetsASummaryAndTwentyRows) {
  write("long.txt", path_graph(1500));
  EXPECT_THAT(
      on_terminal("freshet run wcc long.txt"),
      AllOf(HasSubstr("1,500 vertices and 1,499 edges"), HasSubstr("wcc: components 1, largest 1,500\n"),
            HasSubstr("\n20      1\n..."), Not(HasSubstr("\n21 "))));
}

TEST_F(Output, ControlCharactersNeverReachATerminal) {
  write("odd.txt", "a\x1b[31m caf\xc3\xa9\nb\xc2\x9b c\xff\n");
  for (const std::string flags : {"", "--out -", "--changes /dev/stdout"}) {
    EXPECT_THAT(on_terminal("freshet run wcc odd.txt " + flags),
                AllOf(HasSubstr("x1b[31m"), HasSubstr("caf\xc3\xa9"), Not(HasSubstr("\x1b[31m")),
                      Not(HasSubstr("\x9b")), Not(HasSubstr("\xff"))));
  }
  EXPECT_THAT(failure(1, "freshet run wcc 'no\x1b\nfile'"), HasSubstr("no\\x1b\\x0afile"));
}

TEST_F(Output, HelpComesFromTheDescriptions) {
  const auto damping = AllOf(HasSubstr("--damping X"), HasSubstr("from 0 to 0.999 (default: 0.85)"));
  // Newer versions of CLI11 wrap long lines.
  EXPECT_THAT(shell("freshet run --help | tr -s ' \\n' ' '").out, damping);
  EXPECT_THAT(shell("freshet algorithms").out, AllOf(damping, HasSubstr("wcc: ")));
  EXPECT_THAT(shell("freshet algorithms wcc").out, AllOf(HasSubstr("component"), Not(HasSubstr("pagerank"))));
  EXPECT_THAT(shell("freshet --version").out, MatchesRegex("freshet [0-9.]+\n"));
}

}  // namespace
}  // namespace freshet::cli
