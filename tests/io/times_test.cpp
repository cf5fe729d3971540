#include <cstdlib>
#include <random>

#include "io/files.hpp"
#include "io/text_source.hpp"

namespace freshet::test {
namespace {

using namespace std::chrono_literals;

class Times : public WithFiles {
 protected:
  static ReadOptions needed(const std::string& columns = "") {
    return {.columns = columns, .times = TimeUse::kNeeded};
  }

  /// The time in `cell`. There are enough rows for both parsers to read it, and they must agree.
  std::string time_of(const std::string& cell, char separator = ',',
                      const ReadOptions& options = needed()) const {
    std::string text;
    for (int i = 0; i < 20; ++i) text += fmt::format("1{0}2{0}{1}\n", separator, cell);
    const Lines rows = read(text, options);
    EXPECT_THAT(rows, ::testing::Each(rows.at(0)));
    return rows.at(0).substr(rows.at(0).find('@') + 1);
  }

  std::string description(std::string_view text, const ReadOptions& options = needed()) const {
    return open_source(file(text), options)->description();
  }
};

TEST_F(Times, UnixTimesAreExactAndRoundedDown) {
  EXPECT_EQ(time_of("1709294400"), "2024-03-01T12:00:00Z");
  EXPECT_EQ(time_of("1289241911.72836"), "2010-11-08T18:45:11.728360Z");
  EXPECT_EQ(time_of("1709294400.99999999999999999999999"), "2024-03-01T12:00:00.999999Z");
  EXPECT_EQ(time_of("1.7092944E+09"), "2024-03-01T12:00:00Z");
  EXPECT_EQ(time_of("1709294400,5", ';'), "2024-03-01T12:00:00.500000Z");
  EXPECT_EQ(time_of("0"), "1970-01-01T00:00:00Z");
  EXPECT_EQ(time_of("007"), "1970-01-01T00:00:07Z");
  EXPECT_EQ(time_of("-86400"), "1969-12-31T00:00:00Z");
  EXPECT_EQ(time_of("-0.0000001"), "1969-12-31T23:59:59.999999Z");
  EXPECT_EQ(time_of("-1.00000000000000000000000001"), "1969-12-31T23:59:58.999999Z");
}

TEST_F(Times, TheUnitIsToldBySizeAndNamed) {
  EXPECT_EQ(time_of("1709294400123"), "2024-03-01T12:00:00.123000Z");
  EXPECT_EQ(time_of("1709294400123456"), "2024-03-01T12:00:00.123456Z");
  EXPECT_EQ(time_of("1709294400123456789"), "2024-03-01T12:00:00.123456Z");
  EXPECT_EQ(time_of("20240301"), "2024-03-01T00:00:00Z");
  EXPECT_EQ(time_of("20240301120000"), "2024-03-01T12:00:00Z");
  EXPECT_THAT(description("src,dst,ts\n1,2,1709294400123\n"),
              HasSubstr("time in \"ts\" as Unix milliseconds"));
  EXPECT_THAT(description("1 2 2024-03-01\n"), HasSubstr("time in column 3 as ISO 8601"));
}

TEST_F(Times, OneAbsurdValueDoesNotDecideTheUnit) {
  EXPECT_THAT(description("1 2 999999999999\n1 2 1709294400\n1 2 1709294401\n"), HasSubstr("Unix seconds"));
  EXPECT_THAT(description("1 2 5\n1 2 1709294400000\n1 2 1709294401000\n"), HasSubstr("milliseconds"));
  EXPECT_THAT(description("1 2 0\n1 2 1709294400000\n"), HasSubstr("milliseconds"));
}

TEST_F(Times, AChosenUnitOverridesTheGuess) {
  ReadOptions options = needed();
  options.time_unit = 1ms;
  EXPECT_EQ(time_of("1500", ' ', options), "1970-01-01T00:00:01.500000Z");
  options.time_unit = 24h;
  EXPECT_EQ(time_of("1.5", ' ', options), "1970-01-02T12:00:00Z");
  options.time_unit = 100ns;
  EXPECT_EQ(time_of("25", ' ', options), "1970-01-01T00:00:00.000002Z");
  options.time_unit = 1s;
  EXPECT_EQ(time_of("20240301", ' ', options), "1970-08-23T06:18:21Z");
}

TEST_F(Times, DatesAreReadWithAnySeparator) {
  for (const char separator : {',', ' ', '\t', ';'}) {
    for (const char* noon :
         {"2024-03-01T12:00:00", "2024-03-01 12:00:00", "2024-03-01T12:00Z", "2024-03-01t12:00:00z",
          "2024-03-01T13:00:00+01:00", "2024-03-01 13:00:00+0100", "2024-03-01 13:00:00 +0100",
          "2024-03-01 13:00:00+01", "2024-03-01T06:30:00-05:30", "2024-03-01 12:00:00 UTC",
          "2024-03-01 12:00:00 +0000 UTC", "2024/03/01 12:00", "2024/3/1 12:00:00 PM", "20240301T120000Z",
          "2024-03-01T12:00:00.000000999Z", "\"2024-03-01 12:00:00\""})
      EXPECT_EQ(time_of(noon, separator), "2024-03-01T12:00:00Z") << noon << separator;
    EXPECT_EQ(time_of("2024-02-29", separator), "2024-02-29T00:00:00Z");
    EXPECT_EQ(time_of("1969-12-31 23:59:59.25", separator), "1969-12-31T23:59:59.250000Z");
    EXPECT_EQ(time_of("2024-02-29 24:00", separator), "2024-03-01T00:00:00Z");
  }
}

TEST_F(Times, ATimeMayTakeSeveralCellsAnywhereInTheRow) {
  const Lines expected{"+ 1 2 5 @2024-03-01T12:00:00Z"};
  const WeightUse use = WeightUse::kSigned;
  EXPECT_EQ(read("time src dst weight\n2024-03-01 12:00:00 1 2 5\n", needed(), use), expected);
  EXPECT_EQ(read("src dst time weight\n1 2 2024-03-01 13:00:00 +0100 5\n", needed(), use), expected);
  EXPECT_EQ(read("date,time,src,dst,weight\n2024-03-01,12:00,1,2,5\n", needed(), use), expected);
  EXPECT_EQ(read("1 2 5 2024-03-01 12:00:00 UTC\n", needed(), use), expected);
  EXPECT_EQ(read("2024-03-01 12:00:00 1 2 5\n", needed("time=1"), use), expected);
  EXPECT_EQ(read("src,dst,date,length\n1,2,2024-03-01,01:30\n", needed()),
            Lines{"+ 1 2 @2024-03-01T00:00:00Z"});
  EXPECT_EQ(read("src dst time\n1 2 2024-03-01\n2 3 2024-03-01 12:00\n"), (Lines{"+ 1 2", "+ 2 3"}));
}

TEST_F(Times, AnUnreadableTimeNamesItsLineAndCause) {
  const auto fault = [&](const std::string& cell) { return refusal("7 8 5\n3 4 " + cell + "\n", needed()); };
  EXPECT_THAT(fault("soon"), HasSubstr("in:2: time \"soon\" is neither"));
  EXPECT_THAT(fault("nan"), HasSubstr("is neither"));
  EXPECT_THAT(fault("2024-03-01T12:00+1"), HasSubstr("is neither"));
  EXPECT_THAT(fault(""), HasSubstr("in:2: the time in column 3 is missing"));
  EXPECT_THAT(fault("01/03/2024"), HasSubstr("either order"));
  EXPECT_THAT(fault("1.3.24 12:00"), HasSubstr("either order"));
  EXPECT_THAT(fault("2023-02-29"), HasSubstr("does not exist"));
  EXPECT_THAT(fault("2024-03-01 24:01"), HasSubstr("does not exist"));
  EXPECT_THAT(fault("2024-03-01 12:00 CST"), HasSubstr("names its zone"));
  EXPECT_THAT(fault("12:00:00"), HasSubstr("has no date"));
  EXPECT_EQ(fault("1000000000000"), "no error");
  for (const char* far : {"1000000000001", "-1000000000001", "1e300", "99999999999999999999999999"})
    EXPECT_THAT(fault(far), AllOf(HasSubstr("in:2:"), HasSubstr("31,000 years")));
}

TEST_F(Times, AThirdColumnIsTheTimeOrTheWeightButNeverBoth) {
  EXPECT_EQ(read("1 2 7\n", needed(), WeightUse::kKept), Lines{"+ 1 2 @1970-01-01T00:00:07Z"});
  EXPECT_EQ(read("1 2 3 7\n", needed(), WeightUse::kSigned), Lines{"+ 1 2 3 @1970-01-01T00:00:07Z"});
  EXPECT_THAT(refusal("1 2 7\n", needed(), WeightUse::kSigned),
              AllOf(HasSubstr("both needed"), HasSubstr("--columns")));
  EXPECT_THAT(refusal("1 2 3 7\n1 2 8\n", needed()), HasSubstr("in:2: the time in column 4 is missing"));
  EXPECT_EQ(read("1 2 3 7\n", needed("weight=3")), Lines{"+ 1 2 @1970-01-01T00:00:07Z"});
}

TEST_F(Times, AnInputWithoutTimesSaysHowToNameThem) {
  for (const char* text : {"1 2\n", "+ 1 2\n", "% sym positive\n1 2 3\n"})
    EXPECT_THAT(refusal(text, needed()), HasSubstr("--columns time=COLUMN")) << text;
  EXPECT_THAT(refusal("src,dst,booked\n1,2,3\n", needed()), HasSubstr("(unused: \"booked\")"));
  EXPECT_THAT(refusal("1 2 3\n", needed("weight=3")), HasSubstr("no time column"));
  EXPECT_THAT(refusal("1 2 3\n", needed("time=4")), HasSubstr("no column 4"));
  EXPECT_THAT(refusal("src,dst,date,ts\n1,2,3,4\n", needed()), HasSubstr("could both be the time"));
  EXPECT_THAT(error_of([&] { open_source(file("2 1\n2\n1\n", "a.graph"), needed()); }),
              HasSubstr("there are none in METIS"));
  EXPECT_EQ(read("", needed()), Lines{});
}

TEST_F(Times, OptionalTimesAreReadOnlyWhereNamed) {
  const ReadOptions options{.times = TimeUse::kIfNamed};
  EXPECT_FALSE(open_source(file("1 2 3 4\n"), options)->has_times());
  EXPECT_TRUE(open_source(file("src dst time\n1 2 3\n"), options)->has_times());
  EXPECT_EQ(read("% asym positive\n1 2 3 4\n", options), Lines{"+ 1 2 @1970-01-01T00:00:04Z"});
  EXPECT_EQ(read("src dst time\n1 2 never\n"), Lines{"+ 1 2"});
}

TEST_F(Times, EveryUpdateHasATimeAndAVertexLeavesItsTargetEmpty) {
  EXPECT_EQ(read("+ 1 2 5 1\n- 1 2 2\n- 1 2 5 3\n+ 9 \"\" 4\n", needed(), WeightUse::kKept),
            (Lines{"+ 1 2 5 @1970-01-01T00:00:01Z", "- 1 2 @1970-01-01T00:00:02Z",
                   "- 1 2 5 @1970-01-01T00:00:03Z", "+ 9 @1970-01-01T00:00:04Z"}));
  EXPECT_EQ(read("-,9,,4\n", needed()), Lines{"- 9 @1970-01-01T00:00:04Z"});
  EXPECT_EQ(read("op,src,dst,time\n+,9,,4\n", needed()), Lines{"+ 9 @1970-01-01T00:00:04Z"});
  for (const std::string row : {"- 1 2", "- 1"})
    EXPECT_THAT(refusal("+ 1 2 1\n" + row, needed()), HasSubstr("in:2: the time in column 4 is missing"));
}

TEST_F(Times, ThePartsOfAFolderAgreeOnTheirUnit) {
  file("src,dst,time\n1,2,1709294400\n", "parts/a");
  file("2,3,1709294401\n", "parts/b");
  EXPECT_EQ(all_rows(*open_source(path("parts"), needed())).back(), "+ 2 3 @2024-03-01T12:00:01Z");
  file("2,3,1709294401000\n", "parts/c");
  EXPECT_THAT(error_of([&] { open_source(path("parts"), needed()); }), HasSubstr("like Unix milliseconds"));
}

TEST_F(Times, MixedRowsReadTheSameInChunksOfAnySize) {
  constexpr unsigned kSeed = 6;
  SCOPED_TRACE(fmt::format("seed {}", kSeed));
  std::mt19937 random(kSeed);
  std::string text;
  Lines expected;
  for (std::size_t i = 0, form = 0; i < 5000; ++i) {
    if (i > 0 && random() % 8 == 0) form = random();
    const std::chrono::seconds since(1'700'000'000 + random() % 1'000'000);
    const std::string date = to_string(Time(since));
    const std::array<std::string, 4> times{std::to_string(since.count()), fmt::format("{}.0", since.count()),
                                           date, date.substr(0, 10) + " " + date.substr(11)};
    const std::string row =
        fmt::format("{} {} {}{}", form % 3 == 0 ? '+' : '-', i, i + 1, form % 3 == 2 ? "" : " 7");
    text += fmt::format("{} {}\n", row, times[form % 4]);
    expected.push_back(fmt::format("{} @{}", row, date));
  }
  for (const std::size_t chunk_bytes : {100, 4096, 1 << 20}) {
    io::TextSource source(file(text), needed(), chunk_bytes);
    source.read_weights(WeightUse::kKept);
    EXPECT_EQ(all_rows(source), expected);
  }
}

TEST_F(Times, PublicTemporalGraphsAreRead) {
  const char* data = std::getenv("FRESHET_TEST_DATA");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  if (data == nullptr) GTEST_SKIP() << "FRESHET_TEST_DATA is not set";
  const auto summary = [&](const std::string& name) {
    const std::unique_ptr<Source> source = open_source(data + ("/real/" + name), needed());
    std::size_t rows = 0;
    std::uint64_t sum = 0;
    for (auto slices = source->next(1 << 20); !slices.empty(); slices = source->next(1 << 20)) {
      for (const RowSlice& slice : slices) {
        rows += slice.size();
        for (std::size_t i = slice.begin; i < slice.end; ++i)
          sum += static_cast<std::uint64_t>(slice.rows->times[i].time_since_epoch().count());
      }
    }
    return fmt::format("{} {}", rows, sum);
  };
  // The rows, and the sum of their microseconds modulo 2^64, as Python's decimal module gives it.
  EXPECT_EQ(summary("CollegeMsg.txt.gz"), "59835 9644297503828345152");
  EXPECT_EQ(summary("sx-mathoverflow.txt.gz"), "506550 71854453537590208");
  EXPECT_EQ(summary("soc-sign-bitcoinotc.csv.gz"), "35592 11358978742161716748");
  EXPECT_EQ(summary("out.sociopatterns-infectious"), "17298 3135352843992448384");
}

}  // namespace
}  // namespace freshet::test
