#include "freshet/io/sink.hpp"

#include <sys/resource.h>

#include <csignal>
#include <random>

#include "freshet/runtime/runtime.hpp"
#include "io/files.hpp"

namespace freshet::test {
namespace {

namespace fs = std::filesystem;
constexpr Output::Mode kWhole = Output::Mode::kWhole;

IdColumn ids(const Lines& spellings) {
  IdColumn column;
  for (const std::string& spelling : spellings) column.push_back(spelling);
  return column;
}

class Sinks : public WithFiles {
 protected:
  std::string written(const std::string& name, const Table& table) const {
    const std::unique_ptr<Sink> sink = open_sink(path(name), kWhole);
    sink->write(table);
    sink->close();
    return contents(name);
  }

  std::ptrdiff_t entries() const { return std::distance(fs::directory_iterator(path("")), {}); }
};

TEST_F(Sinks, WriteEachFormat) {
  const Table table{{{"vertex", ids({"-5", "a\"\n"})},
                     {"size", IntegerColumn{3, -1}},
                     {"rank", RealColumn{0.1, INFINITY}}}};
  EXPECT_EQ(written("t.tsv", table), "vertex\tsize\trank\n-5\t3\t0.1\n\"a\"\"\n\"\t-1\tinf\n");
  EXPECT_EQ(written("t.CSV", table), "vertex,size,rank\n-5,3,0.1\n\"a\"\"\n\",-1,inf\n");
  EXPECT_EQ(
      written("t.jsonl", table),
      "{\"vertex\":-5,\"size\":3,\"rank\":0.1}\n{\"vertex\":\"a\\\"\\n\",\"size\":-1,\"rank\":\"inf\"}\n");
  EXPECT_EQ(written("empty", {{{"vertex", IdColumn()}}}), "vertex\n");
  EXPECT_THAT(error_of([&] { written("t.jsonl", {{{"vertex", ids({"\xE9"})}}}); }), HasSubstr("not UTF-8"));
}

TEST_F(Sinks, WriteInfiniteIntegersAndMissingIds) {
  const Table table{{{"hops", IntegerColumn{kInfiniteInteger}}, {"parent", ids({kNoId.to_string()})}}};
  EXPECT_EQ(written("t.tsv", table), "hops\tparent\ninf\t\n");
  EXPECT_EQ(written("t.csv", table), "hops,parent\ninf,\n");
  EXPECT_EQ(written("t.jsonl", table), "{\"hops\":\"inf\",\"parent\":null}\n");
}

TEST_F(Sinks, NoRealIdLooksLikeAMissingOne) {
  Rows rows;
  EXPECT_THAT(error_of([&] { rows.add(1, ""); }), HasSubstr("an id is empty"));
  EXPECT_THAT(error_of([&] { rows.add_vertex(""); }), HasSubstr("an id is empty"));
  EXPECT_EQ(rows.size(), 0);
  EXPECT_THAT(refusal("1,2\n\"\",3\n"), HasSubstr("is missing"));
}

TEST_F(Sinks, MakeFormulasInertInCsvAlone) {
  const Table table{{{"v", ids({"=1+1", "@a", "-x", "+1", "-5"})}}};
  EXPECT_EQ(written("t.csv", table), "v\n\"'=1+1\"\n\"'@a\"\n\"'-x\"\n\"'+1\"\n-5\n");
  EXPECT_EQ(written("t.tsv", table), "v\n=1+1\n@a\n-x\n+1\n-5\n");
}

TEST_F(Sinks, AnyIdAndRealSurviveARoundTrip) {
  configure_runtime({.threads = 7, .split_small_loops = true});
  for (const std::string name : {"t.tsv", "t.csv"}) {
    std::mt19937_64 random(1);
    const std::string letters = name == "t.csv" ? "ad07 \n\",;#%\\\xE9" : "ad07 \n\",;#%\\\xE9\t\r+-=";
    Rows rows;
    Lines expected;
    for (int row = 0; row < 5000; ++row) {
      std::array<std::string, 2> ends;
      for (std::string& end : ends) {
        for (std::uint64_t size = 1 + random() % 4; size > 0; --size)
          end += letters[random() % letters.size()];
      }
      const double weight = std::ldexp(static_cast<double>(random()), static_cast<int>(random() % 400) - 200);
      rows.add(ends[0], ends[1], weight);
      expected.push_back(spelt(Op::kAddEdge, ends[0], ends[1], weight));
    }
    const Table table{{{"src", rows.sources}, {"dst", rows.targets}, {"weight", rows.weights}}};
    EXPECT_EQ(read(written(name, table), {}, WeightUse::kKept), expected) << name;
  }
  configure_runtime({});
}

TEST_F(Sinks, SpellIntegersOfEveryLengthInPiecesOfAnySize) {
  const std::unique_ptr<Sink> sink = open_sink(path("t.tsv"), kWhole);
  std::mt19937_64 random(1);
  std::string expected = "id\tcount\n";
  for (const int rows : {30000, 3, 200000, 20000}) {
    IdColumn words;
    IntegerColumn counts;
    for (int row = 0; row < rows; ++row) {
      words.push_back(random() >> row % 64);
      counts.push_back(row == 0 ? INT64_MIN : static_cast<std::int64_t>(random()) >> row % 64);
      expected += words[row].to_string() + "\t" + std::to_string(counts.back()) + "\n";
    }
    sink->write({{{"id", words}, {"count", counts}}});
  }
  sink->close();
  EXPECT_TRUE(contents("t.tsv") == expected);
}

TEST_F(Sinks, CountTheCellsTheyMakeInert) {
  Lines spellings;
  for (int i = 0; i < 50000; ++i) spellings.push_back((i % 5 == 0 ? "=" : "-") + std::to_string(i));
  for (const auto& [name, expected] : {std::pair("t.csv", 10002U), {"t.tsv", 0U}, {"t.jsonl", 0U}}) {
    const std::unique_ptr<Sink> sink = open_sink(path(name), kWhole);
    sink->write({{{"@name", ids(spellings)}}});
    sink->write({{{"@name", ids({"+a", "b"})}}});
    EXPECT_EQ(sink->inert_cells(), expected) << name;
  }
}

TEST_F(Sinks, RefuseWhatTheyCannotWrite) {
  for (const char* name : {"t.xlsx", "t.tsv.gz", "t.parquet.gz"})
    EXPECT_THAT(error_of([&] { open_sink(path(name), kWhole); }), HasSubstr("does not write"));
  EXPECT_THAT(error_of([&] { Output(path("t.parquet"), kWhole); }), HasSubstr("does not write"));
  EXPECT_THAT(error_of([&] { open_sink(path("absent/t.tsv"), kWhole); }), HasSubstr("absent does not exist"));
  EXPECT_THAT(error_of([&] { open_sink(path(""), kWhole); }), HasSubstr("Is a directory"));
  EXPECT_EQ(entries(), 0);
}

TEST_F(Sinks, AWholeFileAppearsOnlyAtCloseAndKeepsLinksAndPermissions) {
  const fs::perms secret = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(file("old", "real"), secret);
  fs::create_symlink("real", path("link"));
  Output(path("link"), kWhole).write(std::string(100000, 'x'));
  EXPECT_EQ(entries(), 2);

  Output output(path("link"), kWhole);
  output.write("new");
  output.flush();
  EXPECT_EQ(contents("real"), "old");
  output.close();
  EXPECT_EQ(contents("real"), "new");
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(fs::status(path("real")).permissions(), secret);
  EXPECT_EQ(entries(), 2);
}

TEST_F(Sinks, APipeIsWrittenInPlace) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  Output output(fmt::format("/dev/fd/{}", ends[1]), kWhole);
  output.write("ok");
  output.close();
  std::string received(2, ' ');
  EXPECT_EQ(::read(ends[0], received.data(), received.size()), 2);
  EXPECT_EQ(received, "ok");
  for (const int end : ends) ::close(end);
}

TEST_F(Sinks, AFailedWriteLeavesALogAtItsLastFlushAndNoWholeFile) {
  Output log(path("log"), Output::Mode::kLog);
  Output whole(path("whole"), kWhole);
  log.write("batch 1\n");
  log.flush();

  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  const std::string large(100000, 'x');
  const Lines errors{error_of([&] { log.write(large); }), error_of([&] { whole.write(large); }),
                     error_of([&] { whole.close(); })};
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(errors, ::testing::Each(HasSubstr("cannot write")));
  EXPECT_EQ(contents("log"), "batch 1\n");
  EXPECT_EQ(entries(), 1);
}

}  // namespace
}  // namespace freshet::test
