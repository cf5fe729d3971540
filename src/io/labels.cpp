#include "io/labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/columns.hpp"
#include "io/header.hpp"
#include "io/row_parser.hpp"

namespace freshet::io {
namespace {

bool names_vertices(const std::string& cell) { return usual_roles({&cell, 1}, true).source != kNoColumn; }

/// Whether `rows[0]` has a word in `column`, and no row below has.
bool is_the_only_word(Sample rows, std::size_t column) {
  return rows.size() > 1 && is_wordy(rows[0][column]) &&
         std::ranges::none_of(rows.subspan(1), [&](const SampleRow& row) { return is_wordy(row[column]); });
}

/// Whether `rows[0]` names its vertices, or names its labels beside something that is no id.
bool has_known_names(Sample rows) {
  const SampleRow& row = rows[0];
  if (std::ranges::any_of(row.cells, is_number) || starts_with_op(row)) return false;
  const bool labels = std::ranges::any_of(row.cells, names_labels);
  // Without a name for labels, `7,seed` and `Oslo,node` are seeds.
  if (labels ? std::ranges::any_of(row.cells, names_vertices) : names_vertices(row.cells[0])) return true;
  return labels && (row[0].empty() || sounds_like_column(row[0]) || is_the_only_word(rows, 0));
}

/// Whether the label in `rows[0]`, were it a seed, is that of another seed.
bool label_recurs(Sample rows) {
  return !rows[0][1].empty() && std::ranges::any_of(rows.subspan(1), [&](const SampleRow& row) {
    return row[1] == rows[0][1] && row.cells != rows[0].cells;
  });
}

[[noreturn]] void ask(const SampleRow& row, const std::string& file) {
  throw Doubt(
      file, row.line,
      fmt::format(
          "{} could be a header or a seed; make {} the first line, in place of any header or title",
          shown(fmt::to_string(fmt::join(row.cells, {&row.separator, 1}))),
          row.separator == '\t' ? "\"vertex<tab>label\"" : fmt::format("\"vertex{}label\"", row.separator)));
}

/// The column that is called `name`, or else the only one with a name that `is_usual`.
template <class IsUsual>
std::size_t find_column(const Layout& layout, std::string_view name, const IsUsual& is_usual,
                        const std::string& file) {
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < layout.header.size(); ++column) {
    if (lowered(layout.header[column]) == name) found.push_back(column);
  }
  const bool exact = !found.empty();
  for (std::size_t column = 0; !exact && column < layout.header.size(); ++column) {
    if (is_usual(layout.header[column])) found.push_back(column);
  }
  if (found.size() < 2) return found.empty() ? kNoColumn : found.front();
  throw Error(file, layout.preamble_lines,
              fmt::format("the columns {} and {} could both hold the {}; call only one \"{}\" in the header",
                          shown(layout.header[found[0]]), shown(layout.header[found[1]]), name, name));
}

}  // namespace

std::optional<std::size_t> find_label_header(Sample rows, const std::string& file) {
  if (rows.empty() || starts_with_op(rows[0])) return std::nullopt;
  for (std::size_t i = 0; i < std::min(rows.size(), kMaxTitleRows + 1); ++i) {
    const Sample rest = rows.subspan(i);
    if (!has_known_names(rest)) continue;
    // A title may hold the same words; a header is split like the rows below it.
    if (rest.size() > 1 && !fits_under(rest[1], rest[0]) && has_known_names(rest.subspan(1))) continue;
    const bool seeds_above =
        std::ranges::any_of(rows.first(i), [&](const SampleRow& row) { return fits_under(row, rest[0]); });
    const bool plain = lowered(rest[0][0]) == "vertex" && lowered(rest[0][1]) == "label";
    if (seeds_above || (!plain && label_recurs(rest))) ask(rest[0], file);
    return i;
  }
  // A header that is taken for a seed all the same is found out at the end, as a vertex that never came.
  const SampleRow& first = rows[0];
  if (first.cells.size() < 2 || std::ranges::any_of(first.cells, is_number) || label_recurs(rows))
    return std::nullopt;
  if (sounds_like_column(first[0]) || names_labels(first[1]) || is_the_only_word(rows, 0) ||
      std::ranges::any_of(Names(first.cells).subspan(2), names_vertices))
    ask(first, file);
  return std::nullopt;
}

void assign_label_roles(Layout& layout, const SampleRow& first, const std::string& file) {
  Roles& roles = layout.roles = {.source = 0, .target = 0, .label = 1};
  if (layout.header.empty()) {
    // Between spaces, a third word may be the rest of a label.
    layout.width = layout.separator == kBlanks ? 2 : std::max<std::size_t>(2, first.cells.size());
    return;
  }
  const auto refuse = [&](const std::string& cause) { return Error(file, layout.preamble_lines, cause); };
  const std::size_t op = usual_roles(layout.header, false).op;
  if (op != kNoColumn && op_of(first[op]))
    throw refuse(
        fmt::format("the column {} holds operations, and a list of vertices takes no updates; list each seed "
                    "once, without it",
                    shown(layout.header[op])));

  layout.width = layout.header.size();
  roles.source = find_column(layout, "vertex", names_vertices, file);
  roles.label = find_column(layout, "label", names_labels, file);
  // Of two columns in the usual order, one name tells both, unless the other says that it is something else.
  const Roles usual = usual_roles(layout.header, true);
  if (layout.width == 2 && roles.label == 1 && usual == Roles{}) roles.source = 0;
  if (layout.width == 2 && usual == Roles{.source = 0}) roles.label = 1;
  if (roles.source == kNoColumn)
    throw refuse("no column is named as the vertex; call one \"vertex\" in the header");
  if (roles.label == kNoColumn)
    throw refuse("no column is named as the label; give each vertex one, in a column called \"label\"");
  roles.target = roles.source;
}

}  // namespace freshet::io
