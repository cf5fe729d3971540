// Each format gives its graph, or says what is wrong with the file.

#include <random>

#include "freshet/io/sink.hpp"
#include "freshet/runtime/runtime.hpp"
#include "io/files.hpp"

namespace freshet::test {
namespace {

class Formats : public WithFiles {
 protected:
  void TearDown() override {
    configure_runtime({});
    WithFiles::TearDown();
  }

  Lines weighted(std::string_view text, const ReadOptions& options = {}) const {
    return read(text, options, WeightUse::kSigned);
  }

  Lines folder(const ReadOptions& options = {}, WeightUse use = WeightUse::kIgnored) const {
    const std::unique_ptr<Source> source = open_source(path("job"), options);
    source->read_weights(use);
    return all_rows(*source);
  }

  void expect_refusals(const std::vector<std::pair<std::string_view, const char*>>& cases,
                       const ReadOptions& options = {}) const {
    for (const auto& [text, message] : cases) EXPECT_THAT(refusal(text, options), HasSubstr(message)) << text;
  }
};

constexpr std::string_view kGeneralBanner = "%%MatrixMarket matrix coordinate real general\n";

TEST_F(Formats, MatrixMarketDeclaresItsVerticesAndItsDirection) {
  const std::string text = "%MatrixMarket matrix coordinate pattern symmetric\n% note\n\n3 3 1\n2 1\n";
  EXPECT_EQ(read(text), (Lines{"+ 1", "+ 2", "+ 3", "+ 2 1"}));
  EXPECT_TRUE(open_source(file(text))->declares_undirected());
  EXPECT_THAT(refusal(text, {}, WeightUse::kSigned), HasSubstr("no real ones"));

  const std::unique_ptr<Source> general =
      open_source(file(fmt::format("{} 2  2 1\r\n 1  2 -.5e1", kGeneralBanner)));
  general->read_weights(WeightUse::kSigned);
  EXPECT_FALSE(general->declares_undirected());
  EXPECT_EQ(all_rows(*general->take_vertices()), (Lines{"+ 1", "+ 2"}));
  EXPECT_EQ(all_rows(*general), Lines{"+ 1 2 -5"});
}

TEST_F(Formats, AMatrixThatIsNotSquareIsBipartite) {
  EXPECT_EQ(weighted(fmt::format("{}1 2 1\n1 1 4\n", kGeneralBanner)),
            (Lines{"+ 1", "+ right:1", "+ right:2", "+ 1 right:1 4"}));
}

TEST_F(Formats, ASizeLineIsHeldToItsPromise) {
  for (const auto& [rows, message] :
       {std::pair("2 2 2\n1 2 1\n", "in:2: this line promises 2 edges, but 1 follow"),
        {"2 2 1\n1 2 1\n2 1 1\n", "but 2 follow"},
        {"2 2 1\n0 2 1\n", "in:3: vertex \"0\" is not from 1 to 2"},
        {"2 2 1\n1 x 1\n", "vertex \"x\" is not"},
        {"2 2\n1 2 1\n", "ROWS COLUMNS ENTRIES"},
        {"", "ROWS COLUMNS ENTRIES"},
        {"3000000000 3000000000 0\n", "the limit is 2147483647"},
        {"18446744073709551615 2 0\n", "the limit is"}})
    EXPECT_THAT(refusal(std::string(kGeneralBanner) + rows), HasSubstr(message));

  std::string many = fmt::format("{}9 9 501\n", kGeneralBanner);
  for (int row = 0; row <= 500; ++row) many += row == 400 ? "1 10 1\n" : "1 9 1\n";
  EXPECT_THAT(refusal(many), HasSubstr("in:403: vertex \"10\""));
  EXPECT_THAT(refusal("%%MatrixMarket matrix array real general\n1 1\n5\n"), HasSubstr("sparse"));

  configure_runtime({.memory_limit = 1 << 30});
  expect_refusals(
      {{"p sp 2000000000 0\n", "memory limit"}, {"AdjacencyGraph 2000000000 0\n", "memory limit"}});
}

TEST_F(Formats, AMatrixWithoutItsBannerIsAskedAbout) {
  const std::string matrix = file("2 2 1\n1 2 7\n", "a.mtx");
  EXPECT_THAT(error_of([&] { open_source(matrix); }), HasSubstr("--format mtx"));
  EXPECT_EQ(all_rows(*open_source(matrix, {.format = InputFormat::kMatrixMarket})),
            (Lines{"+ 1", "+ 2", "+ 1 2"}));
  EXPECT_EQ(all_rows(*open_source(matrix, {.format = InputFormat::kText})), (Lines{"+ 2 2", "+ 1 2"}));
}

TEST_F(Formats, DimacsHasArcsOrEdges) {
  const std::string arcs = "c roads\np sp 2 2\nc more\na 1 2 7\nn 1 s\na 1 2 3\n";
  EXPECT_EQ(weighted(arcs), (Lines{"+ 1", "+ 2", "+ 1 2 7", "+ 1 2 3"}));
  EXPECT_FALSE(open_source(file(arcs))->can_delete());
  EXPECT_TRUE(open_source(file("p edge 2 1\ne 1 2\n"))->declares_undirected());
  expect_refusals({{"p sp 2 1\nd 1 2 7\n", "in:2: the row starts with \"d\""}});
}

TEST_F(Formats, KonectHasTwoSidesAndSignedChanges) {
  EXPECT_EQ(read("% bip unweighted\n1 2\n2 1\n"), (Lines{"+ 1 right:2", "+ 2 right:1"}));
  EXPECT_EQ(read("% asym dynamic\n1 2 +1 5\n1 2 -1 6\n", {.times = TimeUse::kNeeded}, WeightUse::kKept),
            (Lines{"+ 1 2 @1970-01-01T00:00:05Z", "- 1 2 @1970-01-01T00:00:06Z"}));
  EXPECT_EQ(weighted("% asym signed\n1 2 -1 5\n"), Lines{"+ 1 2 -1"});
  expect_refusals({{"% sym dynamic\n1 2 1\n1 2 2\n", "in:3: a dynamic KONECT file has +1 or -1"}});
}

TEST_F(Formats, AnyInputCanBeGivenTwoSides) {
  EXPECT_EQ(read("+ a a\n- a\n- right:a\n+ right:b 1\n", {.bipartite = true}),
            (Lines{"+ <a> <right:a>", "- <a>", "- <right:a>", "+ <right:b> right:1"}));
}

TEST_F(Formats, AdjacencyListsAreToldFromEdgesWithWeights) {
  EXPECT_EQ(read("1 2 3\n2 3\n3"), (Lines{"+ 1 2", "+ 1 3", "+ 2 3", "+ 3"}));
  const std::string doubtful = "1 2 3\n2 1 3\n3 1\n";
  EXPECT_THAT(refusal(doubtful), HasSubstr("--format adjacency or --format text"));
  EXPECT_EQ(read(doubtful, {.format = InputFormat::kText}).size(), 3);
  EXPECT_EQ(read(doubtful, {.format = InputFormat::kAdjacency}).size(), 5);
  EXPECT_EQ(weighted("1 2 50\n2 3\n3 1 70\n"), (Lines{"+ 1 2 50", "+ 2 3", "+ 3 1 70"}));
  EXPECT_EQ(all_rows(*open_source(file("# note\nann bob 7\n", "g.adjlist"))),
            (Lines{"+ <ann> <bob>", "+ <ann> 7"}));
  EXPECT_THAT(refusal("1 2\n2 3\n3 4\n4 5\n5 6\n6 7\n7 8\n8\n9 1 2\n"), HasSubstr("in:8: the target"));
}

TEST_F(Formats, EdgesThatMayLackTheirWeightsStayEdges) {
  for (const char* text : {"1 2\n3 4 1\n2 3\n", "2 1\n3 1 5\n4 2\n5 2 1\n"})
    EXPECT_EQ(read(text), read(text, {.format = InputFormat::kText})) << text;
  expect_refusals(
      {{"1 2 3\n2 3\n3 4 1\n4\n", "--format adjacency or"}, {"a b c\nb c\nd\n", "--format adjacency if"}});
}

TEST_F(Formats, AdjacencyListsHoldNothingButIds) {
  const ReadOptions lists{.format = InputFormat::kAdjacency};
  EXPECT_EQ(read("#script.py\n1 2 # note\n# more\n3\n", lists), (Lines{"+ 1 2", "+ 3"}));
  expect_refusals({{"x y\n#b y\n", "in:2: \"#b\" could be a comment"},
                   {"1: 2 3\n", "only blanks"},
                   {"1\t2,3\n", "only blanks"},
                   {"\"a b\" c\n", "only blanks"}},
                  lists);
}

TEST_F(Formats, MetisIsKnownWithoutItsSuffixAndWhateverColumnsUpdatesHave) {
  for (const char* text : {"4 3\n2\n1 3\n2 4\n3\n\n", "4 3 010\n1 2\n1 1 3\n1 2 4\n1 3\n"}) {
    EXPECT_EQ(read(text, {.columns = "weight=none", .header = false}),
              (Lines{"+ 1", "+ 2", "+ 3", "+ 4", "+ 1 2", "+ 2 3", "+ 3 4"}));
    EXPECT_THAT(refusal(text, {.columns = "src=2,dst=1"}), HasSubstr("fixed places"));
    EXPECT_THAT(refusal(text, {.bipartite = true}), HasSubstr("no sides"));
  }
  expect_refusals({{"3 3\n2 3\n1 3\n1 2\n", "--format metis or --format text"}});
}

TEST_F(Formats, TablesFromROrMarkdownAreNotMisread) {
  EXPECT_EQ(read("\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n"),
            (Lines{"+ <a> <b>", "+ <b> <c>"}));
  expect_refusals({{"src | dst\n:-- | :--\na | b\n", "a rule"}}, {.header = true});
}

TEST_F(Formats, UpdatesAreUpdatesWhateverTheFormatOfTheirBase) {
  for (const InputFormat format : {InputFormat::kLigra, InputFormat::kAdjacency, InputFormat::kDimacs})
    EXPECT_EQ(read("a 1 2\nd 3 4\n", {.format = format}), (Lines{"+ 1 2", "- 3 4"}));
}

TEST_F(Formats, LigraIsHeldToItsCounts) {
  EXPECT_EQ(weighted("WeightedAdjacencyGraph\n2 2\n0 0\n0 1\n-3 0.5\n"),
            (Lines{"+ 0", "+ 1", "+ 1 0 -3", "+ 1 1 0.5"}));
  expect_refusals({{"AdjacencyGraph\n2\n1\n0\n1\n", "ends 1 numbers short"},
                   {"AdjacencyGraph\n2\n1\n0\n1\n1\n1\n", "in:7: it has more numbers"},
                   {"AdjacencyGraph\n2\n1\n0\n2\n1\n", "in:5: offset 2"},
                   {"AdjacencyGraph\n2\n1\n0\n1\n2\n", "in:6: vertex 2 is not from 0 to 1"},
                   {"AdjacencyGraph\n2\n", "does not start with"}});
}

TEST_F(Formats, JsonLinesAreReadByKey) {
  EXPECT_EQ(weighted(R"({"to": "b\t\u00e9", "x": {"from": 9}, "From": 18446744073709551616, "weight": 1e1})"
                     "\r\n\n"
                     R"({"From": "7", "weight": "2", "to": -1, "y": [1], "z": NaN})"),
            (Lines{"+ <18446744073709551616> <b\té> 10", "+ 7 -1 2"}));
  EXPECT_EQ(weighted("[1, \"a\", 2.5]\n"), Lines{"+ 1 <a> 2.5"});
  EXPECT_EQ(read(R"({"op":"delete","src":"src","dst":null})"), Lines{"- <src>"});
  EXPECT_EQ(read("[\"dst\",\"src\"]\n[\"a\",\"b\"]\n"), Lines{"+ <b> <a>"});
  EXPECT_EQ(read("{\"src\":1,\"dst\":2,\"x\":\"\\ud800\"}\n{\"src\":1,\"dst\":2,\"op\":\"-\"}"),
            (Lines{"+ 1 2", "- 1 2"}));
  const std::string first = "{\"src\":1,\"dst\":2}\n";
  for (const auto& [line, message] : {std::pair(R"({"src":1})", "the target \"dst\" is missing"),
                                      {R"({"src":1,"dst":[2]})", "must be one number or string"},
                                      {R"({"src":1,"dst":2,"dst":3})", "must be one number"},
                                      {R"({"src":1,"dst":2}{"src":3,"dst":4})", "is no JSON object"},
                                      {R"({"src":1,"dst":2x})", "is no JSON object"},
                                      {R"({"src":1,"dst":2)", "is no JSON object"},
                                      {"[1,2]", "is no JSON object"}})
    EXPECT_THAT(refusal(first + line), AllOf(HasSubstr("in:2: "), HasSubstr(message)));

  std::string late;
  for (int row = 0; row < 300; ++row) late += first;
  EXPECT_THAT(refusal(late + R"({"src":1,"dst":2,"op":"delete"})"),
              HasSubstr("in:301: the first rows have no key \"op\""));
}

TEST_F(Formats, GraphalyticsFilesBringTheirVerticesAndDirection) {
  file("1\n2\n3\n", "job/g.v");
  const std::string edges = file("1 2 0.5\n", "job/g.e");
  EXPECT_FALSE(open_source(edges)->declares_undirected());
  file("graph.g.directed = false\n", "job/g.properties");
  EXPECT_TRUE(open_source(edges)->declares_undirected());
  EXPECT_EQ(all_rows(*open_source(edges)), (Lines{"+ 1", "+ 2", "+ 3", "+ 1 2"}));
  EXPECT_THAT(folder({}, WeightUse::kSigned), ::testing::IsSupersetOf({"+ 3", "+ 1 2 0.5"}));
}

TEST_F(Formats, SparksFoldersGiveTheirKeysToTheRows) {
  file("src,dst\n1,2\n", "job/date=2024-03-02/size=5/part-0.csv");
  file("src,dst\n3,4\n", "job/date=2024-03-01 10%3A30/size=0.5/part-0.csv");
  file("junk", "job/_temporary/0/part-0.csv");
  file("src,dst\n", "job/_c2=1/part-0.csv");
  EXPECT_EQ(folder(), (Lines{"+ 3 4", "+ 1 2"}));
  EXPECT_THAT(open_source(path("job"))->description(), HasSubstr("3 parts"));
  std::filesystem::remove_all(path("job/_c2=1"));
  EXPECT_EQ(folder({.columns = "weight=size", .times = TimeUse::kNeeded}, WeightUse::kSigned),
            (Lines{"+ 3 4 0.5 @2024-03-01T10:30:00Z", "+ 1 2 5 @2024-03-02T00:00:00Z"}));
  EXPECT_THAT(error_of([&] { folder({.columns = "src=size"}); }), HasSubstr("only in the folders' names"));

  file("5,6,7\n", "job/date=2024-03-03/part-0.csv");
  EXPECT_THAT(error_of([&] { folder({.times = TimeUse::kNeeded}); }),
              HasSubstr("--columns time=date or time=3"));
  std::filesystem::remove_all(path("job/date=2024-03-03"));
  file("src,dst\n1,2\n", "job/op=delete/part-0.csv");
  EXPECT_THAT(error_of([&] { folder(); }), HasSubstr("loses the order"));
  file("", "job/_delta_log/0.json");
  EXPECT_THAT(error_of([&] { folder(); }), HasSubstr("Delta"));
}

/// Writes one random graph, of many chunks, in each format.
TEST_F(Formats, ALargeGraphIsTheSameInAllOfThem) {
  constexpr std::size_t kVertices = 30'000;
  std::mt19937_64 random(7);
  std::vector<std::map<std::size_t, std::uint64_t>> lists(kVertices + 1);
  Lines expected;
  for (int i = 0; i < 120'000; ++i) {
    const std::size_t from = 1 + random() % (i % 4 == 0 ? 3 : kVertices);
    const std::size_t to = 1 + random() % kVertices;
    if (from != to) lists[from][to] = lists[to][from] = 1 + random() % 99;
  }
  std::map<std::string, std::string> texts;
  std::string targets;
  std::string weights;
  std::size_t arcs = 0;
  texts["ligra"] = "0\n";
  for (std::size_t from = 1; from <= kVertices; ++from) {
    texts["ligra"] += fmt::format("{}\n", arcs);
    texts["lists"] += std::to_string(from);
    for (const auto& [to, weight] : lists[from]) {
      ++arcs;
      texts["metis"] += fmt::format("{} {} ", to, weight);
      targets += fmt::format("{}\n", to);
      weights += fmt::format("{}\n", weight);
      if (to < from) continue;
      expected.push_back(fmt::format("+ {} {} {}", from, to, weight));
      texts["lists"] += fmt::format(" {}", to);
      texts["mtx"] += fmt::format("{} {} {}\n", from, to, weight);
      texts["dimacs"] += fmt::format("a {} {} {}\n", from, to, weight);
      texts["json"] += fmt::format("{{\"src\":{},\"dst\":\"{}\",\"weight\":{}}}\n", from, to, weight);
    }
    for (const char* name : {"lists", "metis"}) texts[name] += "\n";
  }
  texts["mtx"].insert(0, fmt::format("{0}{1} {1} {2}\n", kGeneralBanner, kVertices, arcs / 2));
  texts["dimacs"].insert(0, fmt::format("p sp {} {}\n", kVertices, arcs / 2));
  texts["metis"].insert(0, fmt::format("{} {} 1\n", kVertices, arcs / 2));
  texts["ligra"] = fmt::format("WeightedAdjacencyGraph\n{}\n{}\n", kVertices + 1, arcs) + texts["ligra"] +
                   targets + weights;

  configure_runtime({.threads = 3});
  for (const auto& [name, text] : texts) {
    const std::unique_ptr<Source> source = open_source(file(text));
    source->read_weights(WeightUse::kKept);
    Lines found;
    for (auto slices = source->next(9999); !slices.empty(); slices = source->next(9999)) {
      for (const RowSlice& slice : slices) {
        for (std::size_t i = slice.begin; i < slice.end; ++i) {
          const Id from = slice.rows->sources[i];
          const Id to = slice.rows->targets[i];
          const Weight weight =
              name == "lists" && from < to ? lists[from.word()].at(to.word()) : slice.rows->weight(i);
          if (from < to) found.push_back(spelt(slice.rows->op(i), from, to, weight));
        }
      }
    }
    EXPECT_TRUE(found == expected) << name << ": " << source->description();
  }
}

TEST_F(Formats, AnyIdSurvivesARoundTrip) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    std::mt19937_64 random(seed);
    const Lines pieces{"\t", "\"", "\n",   "\r", " ", ",", ";", "|",   "#", "%",
                       "\\", "é",  "\x01", "0",  "7", "a", "d", "src", "{", "'"};
    IdColumn sources;
    IdColumn targets;
    Lines expected;
    for (int row = 0; row < 200; ++row) {
      for (IdColumn* ids : {&sources, &targets}) {
        // In CSV, a tab or a CR at the start would be made inert.
        std::string id = seed % 3 == 1 ? pieces[4 + random() % (pieces.size() - 4)] : "";
        for (std::uint64_t count = 1 + random() % 4; count > 0; --count)
          id += pieces[random() % pieces.size()];
        ids->push_back(id);
      }
      expected.push_back(spelt(Op::kAddEdge, sources[row], targets[row], kNoWeight));
    }
    const std::string name = path(std::array{"t.tsv", "t.csv", "t.jsonl"}.at(seed % 3));
    const std::unique_ptr<Sink> sink = open_sink(name, Output::Mode::kWhole);
    sink->write({{{"src", sources}, {"dst", targets}}});
    sink->close();
    ASSERT_EQ(all_rows(*open_source(name, {.header = true})), expected) << "seed " << seed;
  }
}

}  // namespace
}  // namespace freshet::test
