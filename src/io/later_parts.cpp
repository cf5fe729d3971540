#include "io/later_parts.hpp"

#include "io/columns.hpp"
#include "io/formats.hpp"
#include "io/header.hpp"
#include "io/sample.hpp"

namespace freshet::io {
namespace {

bool could_be_header(const SampleRow& row, const Layout& earlier, const ReadOptions& options) {
  if (std::ranges::any_of(row.cells, is_number) || starts_with_op(row)) return false;
  return !earlier.text_ids || ColumnChoice(options.columns).named_in(row.cells) ||
         std::ranges::any_of(row.cells, [&](const std::string& cell) {
           return sounds_like_column(cell) ||
                  (!cell.empty() && std::ranges::find(earlier.header, cell) != earlier.header.end());
         });
}

/// Whether `row` is what the next row of the earlier file might have been.
bool continues(const SampleRow& row, const Layout& earlier, const ReadOptions& options) {
  const std::size_t fewest = earlier.header.empty() ? earlier.width : earlier.roles.id_width();
  return row.separator == earlier.separator && row.cells.size() >= fewest &&
         row.cells.size() <= earlier.width &&
         (starts_with_op(row) ? earlier.roles.op == 0 : !earlier.terse_ops) &&
         !could_be_header(row, earlier, options);
}

}  // namespace

bool columns_agree(const Layout& a, const Layout& b) {
  if (a.header.empty() == b.header.empty()) return true;
  const auto weight = [](const Layout& layout) {
    const Roles& roles = layout.roles;
    return roles.weight < layout.width && roles.weight != roles.time ? roles.weight : kNoColumn;
  };
  return a.roles.source == b.roles.source && a.roles.target == b.roles.target && a.roles.op == b.roles.op &&
         weight(a) == weight(b) && (!a.timed || a.roles.time == b.roles.time);
}

std::optional<Layout> recognise_after(const Layout& earlier, std::string_view head, bool complete,
                                      const std::string& file, const ReadOptions& options) {
  const std::size_t start = head.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  const std::vector<SampleRow> rows = sample_rows(head, start, 1, options.separator, earlier, 1);
  std::optional<Layout> layout;
  if (!rows.empty() && earlier.format <= InputFormat::kKonect && continues(rows.front(), earlier, options) &&
      tell_format(head.substr(start), complete, file, options) == InputFormat::kText) {
    layout = earlier;
    layout->preamble_bytes = rows.front().offset;
    layout->preamble_lines = rows.front().line - 1;
    return layout;
  }

  layout = recognise(head, complete, file, options);
  if (!layout || !layout->has_rows) return layout;
  // Rows that start with an operation speak for themselves.
  if (layout->header.empty() && !layout->terse_ops && !earlier.terse_ops && !columns_agree(earlier, *layout))
    throw Error(file, 0, "it has no header, and its rows do not fit that of the file before; give it one");
  if (earlier.time_format.unit) {
    layout->time_format.unit = earlier.time_format.unit;
    layout->time_format.packed_dates = earlier.time_format.packed_dates;
  }
  return layout;
}

}  // namespace freshet::io
