#include <fmt/core.h>

#include "freshet/base/error.hpp"
#include "io/columns.hpp"
#include "io/formats.hpp"
#include "io/header.hpp"
#include "io/json_rows.hpp"
#include "io/labels.hpp"
#include "io/layout.hpp"
#include "io/missed_ops.hpp"
#include "io/row_parser.hpp"
#include "io/sample.hpp"
#include "io/size_lines.hpp"
#include "io/text.hpp"
#include "io/time_column.hpp"

namespace freshet::io {
namespace {

constexpr std::size_t kKonectSignColumn = 2;

/// R names no column for its row names, which by default count from 1.
bool has_row_numbers(const Layout& layout, Sample rows) {
  return !layout.header.empty() && layout.has_header_row() &&
         std::ranges::all_of(rows, [&, number = 0](const SampleRow& row) mutable {
           return row.cells.size() == layout.header.size() + 1 && row[0] == std::to_string(++number);
         });
}

/// Whether the chosen `roles` leave the first column to an operation, and the next to ids that have none.
bool leave_room_for_op(Roles roles) {
  if (roles.has(0)) return false;
  if (roles.source != kNoColumn && roles.target != kNoColumn) return true;
  roles.op = 0;
  fill_in_ids(roles, false);
  return std::min(roles.weight, roles.time) >= roles.id_width();
}

/// Whether the ids that have no column yet could be in more than one place.
bool ids_are_unclear(const Layout& layout, const SampleRow& first) {
  const Roles& roles = layout.roles;
  const std::size_t missing =
      (roles.source == kNoColumn ? 1 : 0) + (roles.target == kNoColumn && !layout.vertex_list ? 1 : 0);
  if (missing == 0) return false;
  if (layout.header.empty())
    return layout.width > 2 + kFurtherColumns + (roles.op == kNoColumn ? 0 : 1) + further_time_cells(first);
  std::size_t unused = 0;
  for (std::size_t column = 0; column < layout.width; ++column) unused += roles.has(column) ? 0 : 1;
  // An unnamed first column holds row numbers.
  return unused > missing || (layout.header.front().empty() && !layout.vertex_list);
}

/// Settles which column is which, from the header if there is one, and from the first `rows` of data.
void assign_roles(Layout& layout, Sample rows, const ColumnChoice& choice, const std::string& file) {
  const SampleRow& first = rows.front();
  const bool named = !layout.header.empty();
  widen_header(layout, first);
  if (rows.size() > 1 && has_row_numbers(layout, rows)) layout.header.insert(layout.header.begin(), "");
  Roles& roles = layout.roles = choice.roles(layout.header, layout.vertex_list, file);
  layout.width = named ? layout.header.size() : (layout.vertex_list ? 1 : first.cells.size());

  layout.signed_ops &= !choice.settles(&Roles::op) || roles.op == kKonectSignColumn;
  if (layout.signed_ops) roles.op = kKonectSignColumn;
  // A weight there is meant for the base.
  if (layout.signed_ops && roles.weight == roles.op) roles.weight = kNoColumn;
  layout.op_is_named = choice.settles(&Roles::op);
  const bool op_is_free = roles.op == kNoColumn && !choice.settles(&Roles::op) && !layout.vertex_list;
  layout.terse_ops = op_is_free && !(named && roles.has(0)) && starts_with_op(first);
  if (layout.terse_ops) {
    // Positions that do not fit are meant for rows without an operation, such as those of the base.
    if (!named && !leave_room_for_op(roles)) {
      for (std::size_t* column : {&roles.source, &roles.target, &roles.weight, &roles.time})
        *column += *column == kNoColumn ? 0 : 1;
    } else if (!leave_room_for_op(roles)) {
      throw Error(file, first.line,
                  "it is unclear which columns after the operation hold the ids; say so, as in --columns "
                  "src=2,dst=3");
    }
    roles.op = 0;
  }

  measure_time(layout, first);
  if (ids_are_unclear(layout, first)) {
    throw Error(file, named ? layout.preamble_lines : first.line,
                layout.vertex_list ? "no column is named as the vertex; call one \"vertex\" in the header"
                                   : fmt::format("of the {} columns, it is unclear which are source and "
                                                 "target; say so, as in --columns src=1,dst=2{}",
                                                 layout.width,
                                                 named || !std::ranges::all_of(first.cells, is_integer) ||
                                                         layout.separator != kBlanks
                                                     ? ""
                                                     : ", or pass --format adjacency"));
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
  layout.weight_is_named = choice.settles(&Roles::weight);
  if (named || layout.weight_is_named || roles.has(roles.id_width())) return;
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
void refuse_odd_rows(const Layout& layout, const SampleRow& first, const std::string& file) {
  if (layout.vertex_list) return;
  if (is_among(first[layout.roles.target], {"->", "--", "=>", "<->"}) && first.cells.size() > 2)
    throw Error(file, first.line, "an arrow stands between the ids; pass --columns src=1,dst=3");
  if (const std::string_view id = first[layout.roles.source];
      id.size() > 2 && id.find_first_not_of("-=:+") == std::string::npos)
    throw Error(file, first.line, "a rule stands under the header; remove it, or save the table as CSV");
  if (layout.roles.op == kNoColumn && (first[0].starts_with("+ ") || first[0].starts_with("- ")))
    throw Error(file, first.line, "a space follows the operation; use the same separator as between the ids");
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

/// Completes a layout that has its header and its separator, from the first `rows` of data.
std::optional<Layout> assign_columns(Layout layout, Sample rows, bool complete, const ColumnChoice& choice,
                                     const std::string& file, const ReadOptions& options) {
  layout.has_rows = !rows.empty();
  if (rows.empty()) {
    if (!complete) return std::nullopt;
    // What is left is comments, or a row that the parser will refuse.
    layout.comments_chosen |= layout.header.empty();
    layout.width = layout.header.size();
    layout.timed = options.times == TimeUse::kNeeded && !layout.vertex_list;
    fill_in_ids(layout.roles, layout.vertex_list);
    return layout;
  }
  layout.seeds == Seeds::kLabelled ? assign_label_roles(layout, rows.front(), file)
                                   : assign_roles(layout, rows, choice, file);
  layout.text_ids = !is_number(rows.front()[layout.roles.source]);
  for (const SampleRow& row : rows) {
    for (const std::string_view id : {row[layout.roles.source], row[layout.roles.target]}) {
      if (layout.real_id.empty() && id.ends_with(".0") && is_integer(id.substr(0, id.size() - 2)))
        layout.real_id = id;
    }
  }
  refuse_odd_rows(layout, rows.front(), file);
  if (!layout.vertex_list && layout.roles.op == kNoColumn && !choice.settles(&Roles::op))
    refuse_missed_ops(layout, rows, complete && rows.size() < kSampleRows, file);
  assign_time(layout, rows, choice, options, file);
  return layout;
}

void take_header(const SampleRow& header, Layout& layout) {
  layout.header = header.cells;
  layout.preamble_bytes = header.offset + header.bytes;
  layout.preamble_lines = header.line + header.lines - 1;
}

/// Finds the separator and the header of a table, and returns its first rows, or nothing if it takes more.
std::optional<std::vector<SampleRow>> sample_table(std::string_view head, bool complete,
                                                   const std::string& file, const ReadOptions& options,
                                                   ColumnChoice& choice, Layout& layout,
                                                   std::size_t& sampled) {
  const std::string_view text = head.substr(layout.preamble_bytes);
  std::optional<char> separator = options.separator;
  if (const std::string line = lowered(first_line(text)); line.size() == 5 && line.starts_with("sep=")) {
    separator = separator.value_or(line.back());
    layout.preamble_bytes += line_length(text);
    layout.preamble_lines = 1;
  }
  const auto sample = [&] {
    std::vector<SampleRow> rows =
        sample_rows(head, layout.preamble_bytes, layout.preamble_lines + 1, separator, layout, kSampleRows);
    sampled = rows.size();
    return rows;
  };

  const std::vector<SampleRow> rows = sample();
  if (!rows.empty() && starts_with_op(rows.front()) && rows.front().cells.size() > 1) choice.drop_names();
  const HeaderFinder finder(options, choice, file);
  if (!complete && (rows.empty() || !finder.can_tell(rows))) return std::nullopt;

  const bool labelled = layout.seeds == Seeds::kLabelled;
  if (const std::optional<std::size_t> place = labelled ? find_label_header(rows, file) : finder.find(rows)) {
    const SampleRow& header = rows[*place];
    take_header(header, layout);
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
  return sample();
}

/// As `recognise`, but throws its doubts. `sampled` is set to the rows that it last looked at.
std::optional<Layout> tell_layout(std::string_view head, bool complete, const std::string& file,
                                  const ReadOptions& options, Seeds seeds, std::size_t& sampled) {
  Layout layout;
  layout.vertex_list = options.vertex_list;
  layout.seeds = seeds;
  layout.comments_chosen = options.comments.has_value();
  layout.comments = options.comments.value_or(layout.comments);
  layout.preamble_bytes = head.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  const std::string_view text = head.substr(layout.preamble_bytes);
  sampled = std::min<std::size_t>(kSampleRows, std::ranges::count_if(text, is_line_end));
  layout.format = tell_format(text, complete, file, options);
  ColumnChoice choice(options.columns);

  if (layout.format == InputFormat::kMatrixMarket || layout.format == InputFormat::kDimacs) {
    check_fixed_columns(layout.format, file, options);
    if (!read_size_line(head, complete, file, layout)) return std::nullopt;
    if (choice.turns_off(&Roles::weight)) layout.roles.weight = kNoColumn;
    return layout;
  }
  if (layout.format == InputFormat::kJsonLines) {
    layout.separator = ',';
    layout.comments_chosen = true;
    std::vector<SampleRow> rows = JsonSplitter::sample(head, choice, options, file, layout);
    sampled = rows.size();
    if (!layout.keyed && !rows.empty()) {
      const HeaderFinder finder(options, choice, file);
      if (!complete && !finder.can_tell(rows)) return std::nullopt;
      if (const std::optional<std::size_t> place = finder.find(rows)) {
        take_header(rows[*place], layout);
        rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(*place + 1));
      }
    }
    return assign_columns(std::move(layout), rows, complete, choice, file, options);
  }
  if (const std::vector<std::string> words = konect_declaration(text);
      !words.empty() && layout.format == InputFormat::kKonect) {
    layout.undirected = words.front() != "asym";
    layout.bipartite = words.front() == "bip";
    layout.signed_ops = words.back() == "dynamic";
  }
  const auto rows = sample_table(head, complete, file, options, choice, layout, sampled);
  return rows ? assign_columns(std::move(layout), *rows, complete, choice, file, options) : std::nullopt;
}

}  // namespace

std::optional<Layout> recognise(std::string_view head, bool complete, const std::string& file,
                                const ReadOptions& options, Seeds seeds) {
  std::size_t sampled = 0;
  try {
    return tell_layout(head, complete, file, options, seeds, sampled);
  } catch (const Doubt&) {
    if (complete || sampled == kSampleRows) throw;
    return std::nullopt;
  }
}

}  // namespace freshet::io
