#include "cli/memory_guard.hpp"
#include "cli/shell.hpp"
#include "cli/values.hpp"

namespace freshet::cli {
namespace {

class MemoryLimit : public ShellTest {
 protected:
  /// Edges between new vertices, which need some gigabytes in all.
  static constexpr auto kManyEdges = "seq 40000000 | sed 's/.*/a& b&/' | ";

  std::vector<std::string> files() const { return split(shell("ls -A | grep -v -x -e .out -e .err").out); }
};

TEST(Sizes, AreBinaryUnlessTheySayOtherwise) {
  EXPECT_EQ(parse_size("--x", "4G"), std::uint64_t{4} << 30);
  EXPECT_EQ(parse_size("--x", "1.5GiB"), std::uint64_t{3} << 29);
  EXPECT_EQ(parse_size("--x", "512MB"), 512000000);
  EXPECT_EQ(parse_size("--x", "512 m"), std::uint64_t{512} << 20);
  EXPECT_EQ(parse_size("--x", "2Ti"), std::uint64_t{2} << 40);
  EXPECT_EQ(parse_size("--x", "8000000"), 8000000);
  for (const char* text : {"", "0", "4", "-1G", "G", "4X", "4GG", "4iB", "nan", "1.2.3G", "99999999999T"})
    EXPECT_THROW(parse_size("--x", text), Error) << text;
}

TEST(Shortage, NamesTheLimitItsSourceAndTheRemedy) {
  MemoryReading reading{MemoryReading::Source::kCgroup, 1U << 30, 700U << 20, 300U << 20};
  EXPECT_THAT(describe_shortage(reading),
              HasSubstr("holds 700 MiB and others 300 MiB of the 1 GiB that its cgroup allows; raise"));
  reading.source = MemoryReading::Source::kMachine;
  EXPECT_THAT(describe_shortage(reading), HasSubstr("1 GiB that the machine has; free some"));
}

TEST_F(MemoryLimit, ARunThatFitsIsNotRefused) {
  write("edges.txt", path_graph(20000));
  EXPECT_EQ(run("wcc edges.txt --batch 1k --sizes --memory-limit 1G"), "component size; 1 20000");
}

TEST_F(MemoryLimit, ARunThatNeedsMoreEndsInAMessageAndLeavesNoTrace) {
  write("old.tsv", "old");
  for (const std::string command : {"run wcc", "partition --method hash --parts 2"}) {
    EXPECT_THAT(failure(1, kManyEdges + ("freshet " + command) +
                               " - --quiet --memory-limit 64M --out old.tsv --stats new.jsonl"),
                HasSubstr("needs more than the 64 MiB that --memory-limit allows; raise it"));
    EXPECT_EQ(read("old.tsv"), "old");
    EXPECT_THAT(files(), ElementsAre("old.tsv"));
  }
}

TEST_F(MemoryLimit, LogsEndAtAWholeBatch) {
  for (const int limit : {100, 130, 160}) {
    failure(
        1,
        fmt::format(
            "rm -f changes.tsv; {}freshet run wcc - --quiet --batch 50k --changes changes.tsv --out new.tsv "
            "--memory-limit {}M",
            kManyEdges, limit));
    EXPECT_FALSE(exists("new.tsv"));
    if (!exists("changes.tsv")) continue;  // a sanitizer's own memory may leave no room for a batch
    const std::string changes = read("changes.tsv");
    EXPECT_EQ(std::ranges::count(changes, '\n') % 100000, 1);
    EXPECT_TRUE(changes.ends_with('\n'));
  }
}

TEST_F(MemoryLimit, ASizeThatIsNoneIsAWrongCall) {
  EXPECT_THAT(failure(2, "freshet run wcc - --memory-limit 4"), HasSubstr("such as 4G"));
}

}  // namespace
}  // namespace freshet::cli
