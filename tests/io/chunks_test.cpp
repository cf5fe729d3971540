// Seeded files, read in chunks of every size.
#include <fmt/ranges.h>

#include <fmt/ranges.h>
#include <random>
#include <fmt/ranges.h>

#include <fmt/ranges.h>
#include "freshet/runtime/runtime.hpp"
#include <fmt/ranges.h>
#include "io/files.hpp"
#include <fmt/ranges.h>
#include "io/row_parser.hpp"
#include <fmt/ranges.h>
#include "io/text_source.hpp"
#include <fmt/ranges.h>

#include <fmt/ranges.h>
namespace freshet::test {
#include <fmt/ranges.h>
namespace {
#include <fmt/ranges.h>

#include <fmt/ranges.h>
class Chunks : public WithFiles {
#include <fmt/ranges.h>
 protected:
#include <fmt/ranges.h>
  void TearDown() override {
#include <fmt/ranges.h>
    configure_runtime({});
#include <fmt/ranges.h>
    WithFiles::TearDown();
#include <fmt/ranges.h>
  }
#include <fmt/ranges.h>

#include <fmt/ranges.h>
  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }
#include <fmt/ranges.h>
  std::string one_of(const Lines& choices) { return choices[below(choices.size())]; }
#include <fmt/ranges.h>
  void seed(std::uint64_t value) {
#include <fmt/ranges.h>
    random_.seed(value);
#include <fmt/ranges.h>
    configure_runtime({.threads = value % 8 == 0 ? 7U : 1U});
#include <fmt/ranges.h>
  }
#include <fmt/ranges.h>

#include <fmt/ranges.h>
  std::string id(std::uint64_t kind) {
#include <fmt/ranges.h>
    if (kind == 0) return std::to_string(below(100'000'000) >> below(28));
#include <fmt/ranges.h>
    if (kind == 1) return std::to_string(random_() >> below(64));
#include <fmt/ranges.h>
    if (kind == 2) return std::to_string(static_cast<std::int64_t>(random_()) >> below(64));
#include <fmt/ranges.h>
    return std::string(1 + below(40), 'u') + std::to_string(below(100));
#include <fmt/ranges.h>
  }
#include <fmt/ranges.h>

#include <fmt/ranges.h>
  std::string odd_cell() {
#include <fmt/ranges.h>
    return one_of({"",
#include <fmt/ranges.h>
                   "007",
#include <fmt/ranges.h>
                   "0",
#include <fmt/ranges.h>
                   "-0",
#include <fmt/ranges.h>
                   "-",
#include <fmt/ranges.h>
                   "+",
#include <fmt/ranges.h>
                   "a",
#include <fmt/ranges.h>
                   "d",
#include <fmt/ranges.h>
                   "src",
#include <fmt/ranges.h>
                   "#x",
#include <fmt/ranges.h>
                   "# x",
#include <fmt/ranges.h>
                   "%",
#include <fmt/ranges.h>
                   " 1",
#include <fmt/ranges.h>
                   "1 ",
#include <fmt/ranges.h>
                   "1.5",
#include <fmt/ranges.h>
                   "0,5",
#include <fmt/ranges.h>
                   "12:4",
#include <fmt/ranges.h>
                   "1/",
#include <fmt/ranges.h>
                   "18446744073709551615",
#include <fmt/ranges.h>
                   "18446744073709551616",
#include <fmt/ranges.h>
                   "-9223372036854775808",
#include <fmt/ranges.h>
                   "-9223372036854775809",
#include <fmt/ranges.h>
                   "100000000",
#include <fmt/ranges.h>
                   "000000001",
#include <fmt/ranges.h>
                   "\"q\"",
#include <fmt/ranges.h>
                   "\"1\n2 3,4\r\n\"",
#include <fmt/ranges.h>
                   "\"",
#include <fmt/ranges.h>
                   "x\"",
#include <fmt/ranges.h>
                   "\x01",
#include <fmt/ranges.h>
                   "\r",
#include <fmt/ranges.h>
                   "\n",
#include <fmt/ranges.h>
                   "\t",
#include <fmt/ranges.h>
                   "é",
#include <fmt/ranges.h>
                   "\xEF\xBB\xBF\x31",
#include <fmt/ranges.h>
                   "nan"});
#include <fmt/ranges.h>
  }
#include <fmt/ranges.h>

#include <fmt/ranges.h>
  /// Rows of one random shape, among which are odd cells and lines. The first row is plain.
#include <fmt/ranges.h>
  std::string untidy_text() {
#include <fmt/ranges.h>
    const std::string separator = one_of({" ", "\t", ",", ";", ", "});
#include <fmt/ranges.h>
    const std::string end = (below(4) == 0 ? separator : "") + one_of({"\n", "\r\n", "\r"});
#include <fmt/ranges.h>
    const bool header = below(3) == 0;
#include <fmt/ranges.h>
    const bool updates = below(3) == 0;
#include <fmt/ranges.h>
    const std::uint64_t further = below(3);
#include <fmt/ranges.h>
    const std::uint64_t kind = below(4);
#include <fmt/ranges.h>
    const std::uint64_t rarity = std::uint64_t{10} << below(8);
#include <fmt/ranges.h>
    Lines names{"src", "dst", "weight", "note"};
#include <fmt/ranges.h>
    names.resize(2 + further);
#include <fmt/ranges.h>
    std::string text =
#include <fmt/ranges.h>
        header ? fmt::format("{}{}{}", updates ? "op" + separator : "", fmt::join(names, separator), end)
#include <fmt/ranges.h>
               : "";
#include <fmt/ranges.h>
    for (int row = 0; row < 400; ++row) {
#include <fmt/ranges.h>
      Lines cells{id(row == 0 ? 0 : kind), id(row == 0 ? 0 : kind)};
#include <fmt/ranges.h>
      if (updates)
#include <fmt/ranges.h>
        cells.insert(cells.begin(), below(50) == 0 && kind < 3 ? one_of({"a", "d"}) : one_of({"+", "-"}));
#include <fmt/ranges.h>
      for (std::uint64_t i = 0; i < further; ++i)
#include <fmt/ranges.h>
        cells.push_back(one_of({"1", "2.5", "1e3", "123456789012"}));
#include <fmt/ranges.h>
      if (row > 0 && below(rarity) == 0) cells.resize(cells.size() + below(3) - 1, "5");
#include <fmt/ranges.h>
      for (std::string& cell : cells) cell = row > 0 && below(rarity) == 0 ? odd_cell() : cell;
#include <fmt/ranges.h>
      text += fmt::format("{}{}", fmt::join(cells, separator),
#include <fmt/ranges.h>
                          below(rarity) == 0 ? one_of({"\n", "\r", "\r\n\n"}) : end);
#include <fmt/ranges.h>
    }
#include <fmt/ranges.h>
    return text;
#include <fmt/ranges.h>
  }
#include <fmt/ranges.h>

#include <fmt/ranges.h>
 private:
#include <fmt/ranges.h>
  std::mt19937_64 random_;
#include <fmt/ranges.h>
};
#include <fmt/ranges.h>

#include <fmt/ranges.h>
/// The rows and then the line of the fault, if any, from the general parser alone on the whole text.
#include <fmt/ranges.h>
Lines read_row_by_row(std::string_view text, const io::Layout& layout) {
#include <fmt/ranges.h>
  using Outcome = io::RowParser::Outcome;
#include <fmt/ranges.h>
  io::RowParser parser(layout);
#include <fmt/ranges.h>
  Lines lines;
#include <fmt/ranges.h>
  std::uint64_t line = layout.preamble_lines + 1;
#include <fmt/ranges.h>
  for (text.remove_prefix(layout.preamble_bytes); !text.empty(); text.remove_prefix(parser.bytes())) {
#include <fmt/ranges.h>
    const Outcome outcome = parser.parse(text);
#include <fmt/ranges.h>
    if (outcome == Outcome::kFault || outcome == Outcome::kOpenQuote) {
#include <fmt/ranges.h>
      lines.push_back(fmt::format("fault on line {}", line));
#include <fmt/ranges.h>
      break;
#include <fmt/ranges.h>
    }
#include <fmt/ranges.h>
    const io::RowParser::Row& row = parser.row();
#include <fmt/ranges.h>
    if (outcome == Outcome::kRow) lines.push_back(spelt(row.op, row.source, row.target, row.weight));
#include <fmt/ranges.h>
    line += parser.lines();
#include <fmt/ranges.h>
  }
#include <fmt/ranges.h>
  return lines;
#include <fmt/ranges.h>
}
#include <fmt/ranges.h>

#include <fmt/ranges.h>
Lines read_until_fault(Source& source, std::size_t limit) {
#include <fmt/ranges.h>
  Lines lines;
#include <fmt/ranges.h>
  try {
#include <fmt/ranges.h>
    for (auto slices = source.next(limit); !slices.empty(); slices = source.next(limit)) {
#include <fmt/ranges.h>
      const std::size_t before = lines.size();
#include <fmt/ranges.h>
      append_rows(slices, lines);
#include <fmt/ranges.h>
      EXPECT_LE(lines.size() - before, limit);
#include <fmt/ranges.h>
    }
#include <fmt/ranges.h>
  } catch (const Error& error) {
#include <fmt/ranges.h>
    lines.push_back(fmt::format("fault on line {}", error.line()));
#include <fmt/ranges.h>
  }
#include <fmt/ranges.h>
  return lines;
#include <fmt/ranges.h>
}
#include <fmt/ranges.h>

#include <fmt/ranges.h>
TEST_F(Chunks, TheFastPathAgreesWithTheGeneralParser) {
#include <fmt/ranges.h>
  for (std::uint64_t value = 0; value < 400; ++value) {
#include <fmt/ranges.h>
    SCOPED_TRACE(fmt::format("seed {}", value));
#include <fmt/ranges.h>
    seed(value);
#include <fmt/ranges.h>
    const std::string text = untidy_text();
#include <fmt/ranges.h>
    const ReadOptions options{.header = text.starts_with("src") || text.starts_with("op")};
#include <fmt/ranges.h>
    io::TextSource source(file(text), options, (std::size_t{16} << below(11)) + below(16));
#include <fmt/ranges.h>
    source.read_weights(below(2) == 0 ? WeightUse::kKept : WeightUse::kIgnored);
#include <fmt/ranges.h>
    ASSERT_EQ(read_until_fault(source, 1 + below(300)), read_row_by_row(text, source.layout()));
#include <fmt/ranges.h>
  }
#include <fmt/ranges.h>
}
#include <fmt/ranges.h>

#include <fmt/ranges.h>
TEST_F(Chunks, EveryRowArrivesOnceAndAFaultHasItsExactLine) {
#include <fmt/ranges.h>
  for (const std::string end : {"\n", "\r\n", "\r"}) {
#include <fmt/ranges.h>
    seed(8);
#include <fmt/ranges.h>
    std::string text = "src,dst" + end;
#include <fmt/ranges.h>
    Lines expected;
#include <fmt/ranges.h>
    std::uint64_t line = 2;
#include <fmt/ranges.h>
    for (int row = 0; row < 3000; ++row, ++line) {
#include <fmt/ranges.h>
      const std::string source = id(below(3));
#include <fmt/ranges.h>
      const bool broken = below(20) == 0;
#include <fmt/ranges.h>
      const std::string target = broken ? "1,2" + end + "3,4" : id(3);
#include <fmt/ranges.h>
      text += fmt::format(fmt::runtime(broken ? "{},\"{}\"{}" : "{},{}{}"), source, target, end);
#include <fmt/ranges.h>
      expected.push_back(fmt::format("+ {} <{}>", source, target));
#include <fmt/ranges.h>
      line += broken ? 1 : 0;
#include <fmt/ranges.h>
    }
#include <fmt/ranges.h>
    text += "5" + end + "6,7" + end;
#include <fmt/ranges.h>
    expected.push_back(fmt::format("fault on line {}", line));
#include <fmt/ranges.h>
    for (const std::size_t chunk_bytes : {7, 64, 1000, 20000, 1000000}) {
#include <fmt/ranges.h>
      io::TextSource source(file(text), {}, chunk_bytes);
#include <fmt/ranges.h>
      ASSERT_EQ(read_until_fault(source, 777), expected) << chunk_bytes;
#include <fmt/ranges.h>
    }
#include <fmt/ranges.h>
  }
#include <fmt/ranges.h>
}
#include <fmt/ranges.h>

#include <fmt/ranges.h>
TEST_F(Chunks, AnIdAtABorderIsReadAlikeAmongIntegersOfAnyKind) {
#include <fmt/ranges.h>
  for (const std::string neighbour : {"5", "1234567890123", "-77"}) {
#include <fmt/ranges.h>
    for (const std::string cell : {"0",
#include <fmt/ranges.h>
                                   "00",
#include <fmt/ranges.h>
                                   "-0",
#include <fmt/ranges.h>
                                   "-01",
#include <fmt/ranges.h>
                                   "--1",
#include <fmt/ranges.h>
                                   "1-",
#include <fmt/ranges.h>
                                   "9:",
#include <fmt/ranges.h>
                                   "/9",
#include <fmt/ranges.h>
                                   "99999999",
#include <fmt/ranges.h>
                                   "100000000",
#include <fmt/ranges.h>
                                   "01234567890",
#include <fmt/ranges.h>
                                   "9999999999999999",
#include <fmt/ranges.h>
                                   "10000000000000000",
#include <fmt/ranges.h>
                                   "18446744073709551615",
#include <fmt/ranges.h>
                                   "18446744073709551616",
#include <fmt/ranges.h>
                                   "99999999999999999999",
#include <fmt/ranges.h>
                                   "100000000000000000000",
#include <fmt/ranges.h>
                                   "-9223372036854775808",
#include <fmt/ranges.h>
                                   "-9223372036854775809",
#include <fmt/ranges.h>
                                   "1234567890x234567890"}) {
#include <fmt/ranges.h>
      std::string text;
#include <fmt/ranges.h>
      Lines expected;
#include <fmt/ranges.h>
      for (int row = 0; row < 300; ++row) {
#include <fmt/ranges.h>
        const std::string& target = row == 200 ? cell : neighbour;
#include <fmt/ranges.h>
        text += fmt::format("{} {}\n", row, target);
#include <fmt/ranges.h>
        expected.push_back(spelt(Op::kAddEdge, row, target, kNoWeight));
#include <fmt/ranges.h>
      }
#include <fmt/ranges.h>
      ASSERT_EQ(read(text), expected) << cell;
#include <fmt/ranges.h>
    }
#include <fmt/ranges.h>
  }
#include <fmt/ranges.h>
}
#include <fmt/ranges.h>

#include <fmt/ranges.h>
TEST_F(Chunks, PlainRowsLeaveTheOptionalColumnsEmpty) {
#include <fmt/ranges.h>
  const std::unique_ptr<Source> source = open_source(file("+ 1 2\n+ 3 x\n"));
#include <fmt/ranges.h>
  source->read_weights(WeightUse::kKept);
#include <fmt/ranges.h>
  const Rows& rows = *source->next(2).front().rows;
#include <fmt/ranges.h>
  EXPECT_TRUE(rows.sources.types.empty() && rows.ops.empty() && rows.weights.empty());
#include <fmt/ranges.h>
  EXPECT_EQ(rows.targets.types.size(), 2);
#include <fmt/ranges.h>
}
#include <fmt/ranges.h>

#include <fmt/ranges.h>
}  // namespace
#include <fmt/ranges.h>
}  // namespace freshet::test
#include <fmt/ranges.h>
