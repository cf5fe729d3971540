#include "io/time_column.hpp"

#include <fmt/core.h>

#include "io/row_parser.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

bool names_time(const std::string& name) { return usual_roles({&name, 1}, false).time == 0; }

/// The first date in `row` that a time of day follows.
std::optional<TimeCells> find_split_time(const SampleRow& row) {
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const TimeCells cells = time_cells_from(row, column, [](std::size_t) { return true; });
    if (cells.end > column + 1) return cells;
  }
  return std::nullopt;
}

/// Finds the time among columns without names: `u v t` or `u v w t`.
void place_unnamed_time(Layout& layout, Sample rows) {
  Roles& roles = layout.roles;
  const std::size_t third = roles.id_width();
  const auto is_edge = [&](const SampleRow& row) { return !row[roles.target].empty(); };
  const auto insertion = std::ranges::find_if(rows, [&](const SampleRow& row) {
    return is_edge(row) && (roles.op == kNoColumn || op_of(row[roles.op]) == Op::kAddEdge);
  });
  const SampleRow& model = insertion == rows.end() ? rows.front() : *insertion;
  if (is_edge(model) && model.cells.size() <= third) return;

  if (layout.weight_is_named || roles.op == third || roles.op == third + 1) {
    std::size_t column = third;
    while (roles.has(column)) ++column;
    if (column < model.cells.size()) roles.time = column;
    return;
  }
  layout.time_is_last = true;
  roles.time = time_cells(model, layout).begin;
  const auto has_weight = [&](const SampleRow& row) { return time_cells(row, layout).begin != third; };
  if (roles.time != third && looks_like_date(model[third])) {
    layout.time_is_last = false;
    roles.time = third;
    roles.weight = kNoColumn;
  } else if (roles.time == third) {
    const bool absent = insertion != rows.end() && std::ranges::none_of(rows, has_weight);
    layout.weights = absent ? Layout::Weights::kAbsent : Layout::Weights::kPossible;
  }
}

/// Whether the rows have dates after their ids, or numbers that are large enough for Unix times.
bool ends_in_times(const Layout& layout, Sample rows) {
  constexpr double kEarlyUnixTime = 1e8;
  return std::ranges::all_of(rows, [&](const SampleRow& row) {
    const std::size_t third = layout.roles.id_width();
    return looks_like_date(row[third]) || looks_like_date(row[third + 1]) ||
           (row.cells.size() > third && to_number(row.cells.back()).value_or(0) >= kEarlyUnixTime);
  });
}

void refuse_rival_times(const Layout& layout, const std::string& file) {
  for (std::size_t column = 0; column < layout.header.size(); ++column) {
    if (layout.roles.has(column) || !names_time(layout.header[column])) continue;
    throw Error(file, layout.preamble_lines,
                fmt::format("the columns {} and {} could both be the time; choose with --columns time=COLUMN",
                            shown(layout.header[layout.roles.time]), shown(layout.header[column])));
  }
}

}  // namespace

std::size_t further_time_cells(const SampleRow& row) {
  const std::optional<TimeCells> cells = find_split_time(row);
  return cells ? cells->end - cells->begin - 1 : 0;
}

void widen_header(Layout& layout, const SampleRow& first) {
  std::vector<std::string>& header = layout.header;
  if (layout.separator != kBlanks || first.cells.size() <= header.size()) return;
  const std::optional<TimeCells> cells = find_split_time(first);
  if (!cells || cells->begin >= header.size()) return;
  const std::size_t added = std::min(first.cells.size() - header.size(), cells->end - cells->begin - 1);
  const std::size_t place = std::min(cells->end - added, header.size());
  header.insert(header.begin() + static_cast<std::ptrdiff_t>(place), added, "");
}

void measure_time(Layout& layout, const SampleRow& first) {
  Roles& roles = layout.roles;
  if (roles.time == kNoColumn) return;
  const TimeCells cells = time_cells_from(first, roles.time, [&](std::size_t column) {
    return !roles.has(column) && (column >= layout.header.size() || layout.header[column].empty() ||
                                  names_time(layout.header[column]));
  });
  roles.time_width = cells.end - cells.begin;
}

void assign_time(Layout& layout, Sample rows, const ColumnChoice& choice, const ReadOptions& options,
                 const std::string& file) {
  Roles& roles = layout.roles;
  if (options.times == TimeUse::kIgnored || layout.vertex_list) return;
  const bool needed = options.times == TimeUse::kNeeded;
  if (roles.time == kNoColumn && layout.header.empty() && !choice.settles(&Roles::time)) {
    const std::size_t fourth = roles.id_width() + 1;
    if (layout.format == InputFormat::kKonect) {
      if (fourth < layout.width && !roles.has(fourth)) roles.time = fourth;
    } else if (needed || (options.times == TimeUse::kIfLikely && ends_in_times(layout, rows))) {
      place_unnamed_time(layout, rows);
    }
  }
  if (roles.time == kNoColumn) {
    if (!needed) return;
    throw Error(file, 0,
                "times are needed, but the rows have no time column; add one, or name it with --columns "
                "time=COLUMN" +
                    layout.unused_names());
  }
  if (!choice.settles(&Roles::time) && options.times != TimeUse::kIfLikely) refuse_rival_times(layout, file);
  if (!layout.time_is_last && roles.time >= layout.width && roles.op == kNoColumn) {
    throw Error(file, rows.front().line,
                fmt::format("there is no column {} for the time; correct --columns", roles.time + 1));
  }

  layout.timed = true;
  std::vector<std::string_view> cells;
  for (const SampleRow& row : rows) cells.push_back(row[time_cells(row, layout).begin]);
  const bool decimal_comma = layout.separator == ';';
  layout.time_format = options.time_unit
                           ? TimeFormat{.unit = options.time_unit, .decimal_comma = decimal_comma}
                           : guess_time_format(cells, decimal_comma);
}

}  // namespace freshet::io
