#include "io/sample.hpp"

#include "io/text.hpp"

namespace freshet::io {
namespace {

/// `line` with each quoted stretch reduced to a letter.
std::string with_quotes_reduced(std::string_view line) {
  std::string bare;
  bool inside = false;
  for (const char c : line) {
    const bool opens =
        c == '"' && (bare.empty() || std::string_view(" \t,;|\"").find(bare.back()) != std::string::npos);
    if (inside) {
      inside = c != '"';
    } else {
      inside = opens;
      bare += c;
    }
  }
  std::ranges::replace(bare, '"', 'q');
  return bare;
}

char guess_separator(std::string_view line, const Layout& layout) {
  const std::string bare = with_quotes_reduced(line);
  const auto has = [&](std::string_view part) { return bare.find(part) != std::string::npos; };
  Cells words;
  words.split(bare, kBlanks);
  const std::size_t first = is_among(words[0], {"+", "-"}) ? 1 : 0;
  const bool two_integers = is_integer(words[first]) && is_integer(words[first + 1]);

  if (has("\t")) {
    // Tabs that only align numbers, or that are mixed with spaces between them, are plain blanks.
    Cells cells;
    cells.split(bare, '\t');
    const bool aligned = cells[0] != words[0] || cells[1] != words[1] || cells[first + 1] != words[first + 1];
    return aligned && (two_integers || first == 1) ? kBlanks : '\t';
  }
  if (two_integers) return kBlanks;
  // Where both occur, a comma that comes later, or before a space, is part of a number or of a name.
  std::size_t comma = bare.find(',');
  while (comma != std::string::npos && bare[comma + 1] == ' ') comma = bare.find(',', comma + 1);
  if (bare.find(';') < comma) return ';';
  if (has(",")) return ',';
  if (has("|") && (words.size() == 1 || words[1] == "|")) return '|';
  // In a list, words that no number follows are one id. But `7 x` among seeds is likelier a bad weight.
  const bool one_id = layout.seeds == Seeds::kNone
                          ? layout.vertex_list
                          : layout.seeds == Seeds::kWeighted && !is_integer(words[0]);
  return one_id && words.size() > 1 && !to_number(words[1]) ? '\t' : kBlanks;
}

}  // namespace

std::vector<SampleRow> sample_rows(std::string_view head, std::size_t offset, std::uint64_t line,
                                   std::optional<char> separator, const Layout& layout, std::size_t limit) {
  std::vector<SampleRow> rows;
  Cells cells;
  while (offset < head.size() && rows.size() < limit) {
    const std::string_view rest = head.substr(offset);
    const std::string_view start = trimmed(first_line(rest));
    SampleRow row{.line = line, .offset = offset, .lines = 1, .bytes = line_length(rest)};
    if (!start.empty() && !layout.starts_comment(start.front())) {
      row.separator = separator ? *separator : guess_separator(first_line(rest), layout);
      const Cells::Status status = cells.split(rest, row.separator);
      if (status == Cells::Status::kOpenQuote) break;
      if (status == Cells::Status::kWhole) {
        row.lines = cells.lines();
        row.bytes = cells.bytes();
      }
      if (row.separator == kBlanks) cells.drop_remark(starts_with_op(cells) ? 3 : 2, layout.comments);
      for (std::size_t i = 0; i < cells.size(); ++i) row.cells.emplace_back(cells[i]);
    }
    offset += row.bytes;
    line += row.lines;
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace freshet::io
