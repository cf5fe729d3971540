#include "io/parquet_layout.hpp"

#include <fmt/format.h>

#include <bit>

#include "io/columns.hpp"
#include "io/missed_ops.hpp"
#include "io/sample.hpp"
#include "io/time_column.hpp"

namespace freshet::io {
namespace {

using ParquetKind = ParquetField::Kind;

/// The longest word for an operation, with its length and its level.
constexpr double kParquetOpBytes = 13;
/// The headers of a column's pages, which weigh on a small file.
constexpr double kParquetPageOverhead = 256;

void assign_parquet_ids(Layout& layout, const std::string& path) {
  Roles& roles = layout.roles;
  const std::size_t missing =
      (roles.source == kNoColumn ? 1 : 0) + (roles.target == kNoColumn && !layout.vertex_list ? 1 : 0);
  std::size_t unused = 0;
  for (std::size_t column = 0; column < layout.width; ++column) {
    // pandas keeps its row labels in last columns of this name.
    const bool row_labels = column >= 2 && layout.header[column].starts_with("__index_level_");
    unused += roles.has(column) || row_labels ? 0 : 1;
  }
  if (missing > 0 && unused > missing) {
    throw Error(path, 0,
                layout.vertex_list
                    ? "no column is named as the vertex; call one \"vertex\""
                    : fmt::format("of the {} columns, it is unclear which are source and target; "
                                  "say so, as in --columns src=1,dst=2{}",
                                  layout.width, layout.unused_names()));
  }
  fill_in_ids(roles, layout.vertex_list);
  for (const std::size_t column : {roles.source, roles.target, roles.weight, roles.time, roles.op}) {
    if (column == kNoColumn || column < layout.width) continue;
    throw Error(path, 0, fmt::format("the table has no column {}; add it, or correct --columns", column + 1));
  }
}

[[noreturn]] void refuse_parquet_type(const ParquetField& field, std::string_view remedy,
                                      const std::string& path) {
  throw Error(path, 0,
              fmt::format("the column {} holds {}, which {}", shown(field.name), field.holds, remedy));
}

void check_parquet_types(const Roles& roles, const ParquetFile& file, const std::string& path) {
  for (const std::size_t column : {roles.source, roles.target}) {
    const ParquetField& field = file.fields[column];
    if (field.kind == ParquetKind::kReal || field.kind == ParquetKind::kInstant ||
        field.kind == ParquetKind::kOther || field.scale != 0)
      refuse_parquet_type(
          field, "are no ids; cast it to integers or strings, or choose others with --columns", path);
  }
  if (roles.op != kNoColumn && file.fields[roles.op].kind != ParquetKind::kText)
    refuse_parquet_type(file.fields[roles.op], "are no operations; write + and -, or pass --columns op=none",
                        path);
}

/// The first rows, with only the cells that `is_wanted(column)` asks for.
std::vector<SampleRow> sample_parquet(const ParquetFile& file, FunctionRef<bool(std::size_t)> is_wanted) {
  std::vector<SampleRow> rows;
  ParquetCells cells;
  for (std::size_t group = 0; group < file.group_rows.size() && rows.size() < kSampleRows; ++group) {
    const std::size_t first = rows.size();
    const std::size_t count = std::min<std::uint64_t>(file.group_rows[group], kSampleRows - first);
    while (rows.size() < first + count)
      rows.push_back({.cells = std::vector<std::string>(file.fields.size()), .line = rows.size() + 1});
    for (std::size_t column = 0; count > 0 && column < file.fields.size(); ++column) {
      if (!is_wanted(column)) continue;
      file.cursor(column)->read(group, 0, count, cells);
      for (std::size_t row = 0; row < cells.size(); ++row)
        rows[first + row].cells[column] = trimmed(parquet_cell_text(file.fields[column], cells, row));
    }
  }
  return rows;
}

}  // namespace

std::string parquet_cell_text(const ParquetField& field, const ParquetCells& cells, std::size_t row) {
  if (cells.flaw(row) == ParquetFlaw::kNull || cells.flaw(row) == ParquetFlaw::kTooLong) return "";
  if (field.is_spelt()) return std::string(cells.spelling(row));
  const std::uint64_t word = cells.words[row];
  if (field.kind == ParquetKind::kReal) return fmt::to_string(std::bit_cast<double>(word));
  return field.kind == ParquetKind::kUnsigned ? fmt::to_string(word)
                                              : fmt::to_string(static_cast<std::int64_t>(word));
}

Layout parquet_layout(const ParquetFile& file, const std::string& path, const ReadOptions& options) {
  Layout layout;
  layout.vertex_list = options.vertex_list;
  for (const ParquetField& field : file.fields) layout.header.push_back(field.name);
  layout.width = layout.header.size();
  const auto first_group = std::ranges::find_if(file.group_rows, [](std::uint64_t rows) { return rows > 0; });
  layout.has_rows = first_group != file.group_rows.end();

  const ColumnChoice choice(options.columns);
  const Roles& roles = layout.roles = choice.roles(layout.header, layout.vertex_list, path);
  assign_parquet_ids(layout, path);
  if (!layout.has_rows) {
    layout.timed = !layout.vertex_list && (options.times == TimeUse::kNeeded ||
                                           (options.times == TimeUse::kIfNamed && roles.time != kNoColumn));
    return layout;
  }
  check_parquet_types(roles, file, path);

  const bool timed = options.times != TimeUse::kIgnored && !layout.vertex_list && roles.time != kNoColumn;
  if (timed && file.fields[roles.time].kind == ParquetKind::kOther)
    refuse_parquet_type(file.fields[roles.time], "are no times; choose others with --columns time=COLUMN",
                        path);
  const bool op_is_free = !layout.vertex_list && roles.op == kNoColumn && !choice.settles(&Roles::op);
  const double op_bytes = kParquetOpBytes + kParquetPageOverhead / static_cast<double>(*first_group);
  const std::vector<SampleRow> rows = sample_parquet(file, [&](std::size_t column) {
    const ParquetField& field = file.fields[column];
    if (column == roles.time) return timed && field.kind != ParquetKind::kInstant;
    return op_is_free && !roles.has(column) && field.kind == ParquetKind::kText &&
           field.bytes_per_row <= op_bytes;
  });
  if (op_is_free) refuse_missed_ops(layout, rows, rows.size() < kSampleRows, path);
  assign_time(layout, rows, choice, options, path);
  return layout;
}

void use_parquet_weights(Layout& layout, WeightUse use, const ParquetFile& file, const std::string& path) {
  layout.use_weights(use, path);
  if (layout.weight_use == WeightUse::kIgnored || !layout.has_rows) return;
  const ParquetField& field = file.fields[layout.roles.weight];
  if (field.kind == ParquetKind::kInstant || field.kind == ParquetKind::kOther)
    refuse_parquet_type(field, "are no weights; choose others with --columns weight=COLUMN, or weight=none",
                        path);
}

std::string describe_parquet(const Layout& layout, const ParquetFile& file) {
  if (!layout.has_rows) return "Parquet, no rows";
  const Roles& roles = layout.roles;
  const auto name = [&](std::size_t column) { return shown(layout.header[column]); };
  const bool updates = roles.op != kNoColumn;
  std::string text = layout.vertex_list
                         ? fmt::format("Parquet vertices; ids in {}", name(roles.source))
                         : fmt::format("Parquet {}; source in {}, target in {}",
                                       updates ? "updates" : "edges", name(roles.source), name(roles.target));
  if (updates) text += fmt::format(", operation in {}", name(roles.op));
  if (layout.weight_use != WeightUse::kIgnored) text += fmt::format(", weight in {}", name(roles.weight));
  if (layout.timed) {
    const ParquetField& field = file.fields[roles.time];
    text += fmt::format(", time in {} as {}", name(roles.time),
                        field.kind == ParquetKind::kInstant ? field.holds : layout.time_format.describe());
  }
  return text;
}

InputShape parquet_shape(const Layout& layout) {
  InputShape shape{.format = "Parquet"};
  for (const std::string& name : layout.header) shape.columns.push_back({name, ""});
  const Roles& roles = layout.roles;
  // In a vertex list the source's name replaces the target's.
  for (const auto& [column, role] : {std::pair(roles.target, "dst"),
                                     {roles.source, "src"},
                                     {roles.weight, "weight"},
                                     {roles.time, "time"},
                                     {roles.op, "op"}}) {
    if (column != kNoColumn) shape.columns[column].role = role;
  }
  return shape;
}

}  // namespace freshet::io
