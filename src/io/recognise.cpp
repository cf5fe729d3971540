#include <fmt/core.h>

#include "freshet/base/error.hpp"
#include "io/columns.hpp"
#include "io/header.hpp"
#include "io/layout.hpp"
#include "io/row_parser.hpp"
#include "io/sample.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

/// Enough for a first row's ids to come again in most graphs, and still microseconds to look at.
constexpr std::size_t kSampleRows = 200;

/// Settles which column is which, from the header if there is one, and from the first `rows` of data.
void assign_roles(Layout& layout, Sample rows, const ColumnChoice& choice, const std::string& file) {
  const SampleRow& first = rows.front();
  const bool named = !layout.header.empty();
  Roles& roles = layout.roles = choice.roles(layout.header, layout.vertex_list, file);
  layout.width = named ? layout.header.size() : first.cells.size();

  const bool op_is_free = roles.op == kNoColumn && !choice.settles(&Roles::op) && !layout.vertex_list;
  layout.terse_ops = op_is_free && !roles.has(0) && starts_with_op(first);
  if (layout.terse_ops) roles.op = 0;

  const bool ids_known = roles.source != kNoColumn && (layout.vertex_list || roles.target != kNoColumn);
  const bool beside_row_numbers = named && layout.header.front().empty();
  if (!ids_known && !layout.vertex_list &&
      (beside_row_numbers || layout.width > 2 + kFurtherColumns + (roles.op == kNoColumn ? 0 : 1))) {
    throw Error(
        file, named ? layout.preamble_lines : first.line,
        fmt::format("of the {} columns, none is named as source and target; say which they are, as in "
                    "--columns src=1,dst=2",
                    layout.width));
  }
  fill_in_ids(roles, layout.vertex_list);
  if (named && roles.id_width() > layout.width) {
    throw Error(file, layout.preamble_lines,
                fmt::format("the header has no column {} for an id; add it, or pass --columns or --separator",
                            roles.id_width()));
  }
  layout.letters_are_ops = op_is_free && !named && !choice.settles(&Roles::source) && roles.source == 0 &&
                           (layout.width == 2 || is_integer(first[0]));

  if (roles.weight != kNoColumn && roles.weight >= layout.width && roles.op == kNoColumn) {
    throw Error(file, first.line,
                fmt::format("there is no column {} for the weight; correct --columns", roles.weight + 1));
  }
  if (named || choice.settles(&Roles::weight) || roles.has(roles.id_width())) return;
  roles.weight = roles.id_width();
  const auto weighed =
      std::ranges::find_if(rows, [&](const SampleRow& row) { return !row[roles.weight].empty(); });
  if (weighed != rows.end()) {
    if (!to_number((*weighed)[roles.weight], layout.separator == ';'))
      layout.weights = Layout::Weights::kText;
  } else if (roles.op == kNoColumn ||
             (op_of(first[roles.op]) == Op::kAddEdge && !first[roles.target].empty())) {
    layout.weights = Layout::Weights::kAbsent;
  }
}

/// Throws for a first row that would parse, but surely not as its author meant.
void refuse_odd_rows(const Layout& layout, const SampleRow& first, const ColumnChoice& choice,
                     const std::string& file) {
  if (layout.vertex_list) return;
  if (is_among(first[layout.roles.target], {"->", "--", "=>", "<->"}) && first.cells.size() > 2)
    throw Error(file, first.line, "an arrow stands between the ids; pass --columns src=1,dst=3");
  if (layout.roles.op == kNoColumn && (first[0].starts_with("+ ") || first[0].starts_with("- ")))
    throw Error(file, first.line, "a space follows the operation; use the same separator as between the ids");

  // To miss an operation would turn deletions into insertions.
  if (layout.roles.op != kNoColumn || choice.settles(&Roles::op) || !layout.header.empty() ||
      first.cells.size() < 3)
    return;
  for (std::size_t i = choice.settles(&Roles::source) ? layout.roles.id_width() : 0; i < first.cells.size();
       ++i) {
    const bool letter = is_among(lowered(first[i]), {"a", "d"});
    if (op_of(first[i]) && (!letter || (i == 0 && is_integer(first[1]) && is_integer(first[2])))) {
      throw Error(file, first.line,
                  fmt::format("{} could be an operation; pass --columns op={} if it is, or op=none",
                              shown(first[i]), i + 1));
    }
  }
}

/// Opening comments are dropped whatever their shape, but a file of nothing but `#a #b` is not empty.
void refuse_only_tags(std::string_view head, const Layout& layout, const std::string& file) {
  Layout uncommented;
  uncommented.comments.clear();
  const auto is_tag = [&](std::string_view cell) {
    return cell.size() > 1 && layout.starts_comment(cell[0]);
  };
  for (const SampleRow& row : sample_rows(head, layout.preamble_bytes, 1, {}, uncommented, kSampleRows)) {
    if (is_tag(row[0]) && is_tag(row[1]))
      throw Error(file, row.line,
                  "every line starts like a comment; pass --comments '' to read them as rows");
  }
}

}  // namespace

std::optional<Layout> recognise(std::string_view head, bool complete, const std::string& file,
                                const ReadOptions& options) {
  Layout layout;
  layout.vertex_list = options.vertex_list;
  layout.comments_chosen = options.comments.has_value();
  layout.comments = options.comments.value_or(layout.comments);
  layout.preamble_bytes = head.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  const std::string_view text = head.substr(layout.preamble_bytes);
  refuse_other_formats(text, complete, file, options);
  const std::vector<std::string> declaration = konect_declaration(text);
  layout.undirected = !declaration.empty() && declaration.front() == "sym";

  std::optional<char> separator = options.separator;
  if (const std::string line = lowered(first_line(text)); line.size() == 5 && line.starts_with("sep=")) {
    separator = separator.value_or(line.back());
    layout.preamble_bytes += line_length(text);
    layout.preamble_lines = 1;
  }
  const auto sample = [&] {
    return sample_rows(head, layout.preamble_bytes, layout.preamble_lines + 1, separator, layout,
                       kSampleRows);
  };

  const ColumnChoice choice(options.columns);
  const HeaderFinder finder(options, choice, file);
  std::vector<SampleRow> rows = sample();
  if (!complete && (rows.empty() || !finder.can_tell(rows))) return std::nullopt;

  if (const std::optional<std::size_t> place = finder.find(rows)) {
    const SampleRow& header = rows[*place];
    layout.header = header.cells;
    layout.preamble_bytes = header.offset + header.bytes;
    layout.preamble_lines = header.line + header.lines - 1;
    // Under a header of one column, a whole line is one id.
    separator = separator.value_or(header.cells.size() == 1 && layout.vertex_list ? '\t' : header.separator);
  } else if (!rows.empty()) {
    layout.preamble_bytes = rows.front().offset;
    layout.preamble_lines = rows.front().line - 1;
    separator = rows.front().separator;
  } else if (!layout.comments_chosen) {
    refuse_only_tags(head, layout, file);
  }
  layout.separator = separator.value_or(kBlanks);

  rows = sample();
  layout.has_rows = !rows.empty();
  if (rows.empty()) {
    if (!complete) return std::nullopt;
    // What is left is comments, or a row that the parser will refuse.
    layout.comments_chosen |= layout.header.empty();
    layout.width = layout.header.size();
    fill_in_ids(layout.roles, layout.vertex_list);
    return layout;
  }
  assign_roles(layout, rows, choice, file);
  refuse_odd_rows(layout, rows.front(), choice, file);
  return layout;
}

}  // namespace freshet::io
