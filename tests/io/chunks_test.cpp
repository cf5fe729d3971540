// Seeded files, read in chunks of every size.

#include <fmt/ranges.h>

#include <random>

#include "freshet/runtime/runtime.hpp"
#include "io/files.hpp"
#include "io/row_parser.hpp"
#include "io/text_source.hpp"

namespace freshet::test {
namespace {

class Chunks : public WithFiles {
 protected:
  void TearDown() override {
    configure_runtime({});
    WithFiles::TearDown();
  }

  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }
  std::string one_of(const Lines& choices) { return choices[below(choices.size())]; }
  void seed(std::uint64_t value) {
    random_.seed(value);
    configure_runtime({.threads = value % 8 == 0 ? 7U : 1U});
  }

  std::string id(std::uint64_t kind) {
    if (kind == 0) return std::to_string(below(100'000'000) >> below(28));
    if (kind == 1) return std::to_string(random_() >> below(64));
    if (kind == 2) return std::to_string(static_cast<std::int64_t>(random_()) >> below(64));
    return std::string(1 + below(40), 'u') + std::to_string(below(100));
  }

  std::string odd_cell() {
    return one_of({"",
                   "007",
                   "0",
                   "-0",
                   "-",
                   "+",
                   "a",
                   "d",
                   "src",
                   "#x",
                   "# x",
                   "%",
                   " 1",
                   "1 ",
                   "1.5",
                   "0,5",
                   "12:4",
                   "1/",
                   "18446744073709551615",
                   "18446744073709551616",
                   "-9223372036854775808",
                   "-9223372036854775809",
                   "100000000",
                   "000000001",
                   "\"q\"",
                   "\"1\n2 3,4\r\n\"",
                   "\"",
                   "x\"",
                   "\x01",
                   "\r",
                   "\n",
                   "\t",
                   "é",
                   "\xEF\xBB\xBF\x31",
                   "nan"});
  }

  /// Rows of one random shape, among which are odd cells and lines. The first row is plain.
  std::string untidy_text() {
    const std::string separator = one_of({" ", "\t", ",", ";", ", "});
    const std::string end = (below(4) == 0 ? separator : "") + one_of({"\n", "\r\n", "\r"});
    const bool header = below(3) == 0;
    const bool updates = below(3) == 0;
    const std::uint64_t further = below(3);
    const std::uint64_t kind = below(4);
    const std::uint64_t rarity = std::uint64_t{10} << below(8);
    Lines names{"src", "dst", "weight", "note"};
    names.resize(2 + further);
    std::string text =
        header ? fmt::format("{}{}{}", updates ? "op" + separator : "", fmt::join(names, separator), end)
               : "";
    for (int row = 0; row < 400; ++row) {
      Lines cells{id(row == 0 ? 0 : kind), id(row == 0 ? 0 : kind)};
      if (updates)
        cells.insert(cells.begin(), below(50) == 0 && kind < 3 ? one_of({"a", "d"}) : one_of({"+", "-"}));
      for (std::uint64_t i = 0; i < further; ++i)
        cells.push_back(one_of({"1", "2.5", "1e3", "123456789012"}));
      if (row > 0 && below(rarity) == 0) cells.resize(cells.size() + below(3) - 1, "5");
      for (std::string& cell : cells) cell = row > 0 && below(rarity) == 0 ? odd_cell() : cell;
      text += fmt::format("{}{}", fmt::join(cells, separator),
                          below(rarity) == 0 ? one_of({"\n", "\r", "\r\n\n"}) : end);
    }
    return text;
  }

 private:
  std::mt19937_64 random_;
};

/// The rows and then the line of the fault, if any, from the general parser alone on the whole text.
Lines read_row_by_row(std::string_view text, const io::Layout& layout) {
  using Outcome = io::RowParser::Outcome;
  io::RowParser parser(layout);
  Lines lines;
  std::uint64_t line = layout.preamble_lines + 1;
  for (text.remove_prefix(layout.preamble_bytes); !text.empty(); text.remove_prefix(parser.bytes())) {
    const Outcome outcome = parser.parse(text);
    if (outcome == Outcome::kFault || outcome == Outcome::kOpenQuote) {
      lines.push_back(fmt::format("fault on line {}", line));
      break;
    }
    const io::RowParser::Row& row = parser.row();
    if (outcome == Outcome::kRow) lines.push_back(spelt(row.op, row.source, row.target, row.weight));
    line += parser.lines();
  }
  return lines;
}

Lines read_until_fault(Source& source, std::size_t limit) {
  Lines lines;
  try {
    for (auto slices = source.next(limit); !slices.empty(); slices = source.next(limit)) {
      const std::size_t before = lines.size();
      append_rows(slices, lines);
      EXPECT_LE(lines.size() - before, limit);
    }
  } catch (const Error& error) {
    lines.push_back(fmt::format("fault on line {}", error.line()));
  }
  return lines;
}

TEST_F(Chunks, TheFastPathAgreesWithTheGeneralParser) {
  for (std::uint64_t value = 0; value < 400; ++value) {
    SCOPED_TRACE(fmt::format("seed {}", value));
    seed(value);
    const std::string text = untidy_text();
    const ReadOptions options{.header = text.starts_with("src") || text.starts_with("op")};
    io::TextSource source(file(text), options, (std::size_t{16} << below(11)) + below(16));
    source.read_weights(below(2) == 0 ? WeightUse::kKept : WeightUse::kIgnored);
    ASSERT_EQ(read_until_fault(source, 1 + below(300)), read_row_by_row(text, source.layout()));
  }
}

TEST_F(Chunks, EveryRowArrivesOnceAndAFaultHasItsExactLine) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    seed(8);
    std::string text = "src,dst" + end;
    Lines expected;
    std::uint64_t line = 2;
    for (int row = 0; row < 3000; ++row, ++line) {
      const std::string source = id(below(3));
      const bool broken = below(20) == 0;
      const std::string target = broken ? "1,2" + end + "3,4" : id(3);
      text += fmt::format(fmt::runtime(broken ? "{},\"{}\"{}" : "{},{}{}"), source, target, end);
      expected.push_back(fmt::format("+ {} <{}>", source, target));
      line += broken ? 1 : 0;
    }
    text += "5" + end + "6,7" + end;
    expected.push_back(fmt::format("fault on line {}", line));
    for (const std::size_t chunk_bytes : {7, 64, 1000, 20000, 1000000}) {
      io::TextSource source(file(text), {}, chunk_bytes);
      ASSERT_EQ(read_until_fault(source, 777), expected) << chunk_bytes;
    }
  }
}

TEST_F(Chunks, AnIdAtABorderIsReadAlikeAmongIntegersOfAnyKind) {
  for (const std::string neighbour : {"5", "1234567890123", "-77"}) {
    for (const std::string cell : {"0",
                                   "00",
                                   "-0",
                                   "-01",
                                   "--1",
                                   "1-",
                                   "9:",
                                   "/9",
                                   "99999999",
                                   "100000000",
                                   "01234567890",
                                   "9999999999999999",
                                   "10000000000000000",
                                   "18446744073709551615",
                                   "18446744073709551616",
                                   "99999999999999999999",
                                   "100000000000000000000",
                                   "-9223372036854775808",
                                   "-9223372036854775809",
                                   "1234567890x234567890"}) {
      std::string text;
      Lines expected;
      for (int row = 0; row < 300; ++row) {
        const std::string& target = row == 200 ? cell : neighbour;
        text += fmt::format("{} {}\n", row, target);
        expected.push_back(spelt(Op::kAddEdge, row, target, kNoWeight));
      }
      ASSERT_EQ(read(text), expected) << cell;
    }
  }
}

TEST_F(Chunks, PlainRowsLeaveTheOptionalColumnsEmpty) {
  const std::unique_ptr<Source> source = open_source(file("+ 1 2\n+ 3 x\n"));
  source->read_weights(WeightUse::kKept);
  const Rows& rows = *source->next(2).front().rows;
  EXPECT_TRUE(rows.sources.types.empty() && rows.ops.empty() && rows.weights.empty());
  EXPECT_EQ(rows.targets.types.size(), 2);
}

}  // namespace
}  // namespace freshet::test
