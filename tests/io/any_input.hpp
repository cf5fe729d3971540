#pragma once

// What must hold for any bytes at all. The fuzzer searches for a breach, and the tests replay what it found.

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "io/row_parser.hpp"
#include "io/spelling.hpp"
#include "io/text_source.hpp"

namespace freshet::test {

/// The rows and then the line of the fault, if any, from the general parser alone on the whole text.
inline Lines read_row_by_row(std::string_view text, const io::Layout& layout) {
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
    if (outcome == Outcome::kRow) {
      lines.push_back(spelt(row.op, row.source, row.target, row.weight) +
                      (layout.timed ? " @" + to_string(row.time) : ""));
    }
    line += parser.lines();
  }
  return lines;
}

inline Lines read_until_fault(Source& source, std::size_t limit) {
  Lines lines;
  try {
    for (auto slices = source.next(limit); !slices.empty(); slices = source.next(limit)) {
      const std::size_t before = lines.size();
      append_rows(slices, lines);
      if (lines.size() - before > limit) lines.emplace_back("more rows than were asked for");
    }
  } catch (const Error& error) {
    lines.push_back(fmt::format("fault on line {}", error.line()));
  }
  return lines;
}

/// An input. If it starts with the byte 1, the next three choose how it is read.
struct AnyInput {
  std::string_view text;
  ReadOptions options;
  WeightUse weights = WeightUse::kKept;
  std::size_t chunk_bytes = 100;

  explicit AnyInput(std::string_view bytes) : text(bytes) {
    if (bytes.size() < 4 || bytes[0] != 1) return;
    text.remove_prefix(4);
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(bytes[i]); };
    if (byte(1) % 16 < 8) options.format = static_cast<InputFormat>(byte(1) % 16);
    options.times = static_cast<TimeUse>(byte(1) / 16 % 4);
    weights = static_cast<WeightUse>(byte(1) / 64);
    if ((byte(2) & 1) != 0) options.header = (byte(2) & 2) != 0;
    if ((byte(2) & 4) != 0) options.skip = [](const Error&) {};
    options.vertex_list = (byte(2) & 24) == 24;
    options.bipartite = (byte(2) & 24) == 8;
    options.columns =
        std::array{"", "", "", "op=none", "src=2,dst=1", "weight=4,time=3", "src=a,dst=b", "op=3"}.at(
            byte(2) / 32);
    chunk_bytes = 8 + byte(3) * 8;
  }

  /// Reads the file `path`, which holds `text`. Nothing but an `Error` may come of it, and the fast path must
  /// agree with the general parser. Returns the breach, if there is one.
  std::string check(const std::string& path) const {
    try {
      const std::unique_ptr<Source> source = open_source(path, options);
      source->read_weights(weights);
      source->take_vertices();
      if (source->description().empty() || source->shape().format.empty()) return "it is not described";
      read_until_fault(*source, 1000);

      io::TextSource rows(path, options, chunk_bytes);
      rows.read_weights(weights);
      if (options.skip || !io::packing_of(text).empty()) return {};
      const Lines general = read_row_by_row(text, rows.layout());
      Lines fast = read_until_fault(rows, 50);
      // The count of rows is checked after the last.
      if (rows.layout().declared && fast.size() == general.size() + 1) fast.pop_back();
      const auto [a, b] = std::ranges::mismatch(fast, general);
      if (a == fast.end() && b == general.end()) return {};
      return fmt::format("the fast path has {}, and the general one {}", a == fast.end() ? "no more" : *a,
                         b == general.end() ? "no more" : *b);
    } catch (const Error&) {
      return {};
    }
  }
};

}  // namespace freshet::test
