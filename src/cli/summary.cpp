#include "cli/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include "cli/terminal.hpp"
#include "freshet/engine/tables.hpp"

namespace freshet::cli {
namespace {

/// These say what the last batch cost rather than what it found, and are left to `--stats`.
constexpr std::array<std::string_view, 3> kCostFigures{"edges_processed", "rounds_refined", "history_bytes"};

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", fmt::group_digits(count), count == 1 ? one : many);
}

std::string figure_text(const Figure& figure) {
  std::string name(figure.name);
  std::ranges::replace(name, '_', ' ');
  if (const auto* real = std::get_if<double>(&figure.value)) return fmt::format("{} {:.3g}", name, *real);
  return fmt::format("{} {}", name, fmt::group_digits(std::get<std::uint64_t>(figure.value)));
}

std::string shown_cell(const Column& column, std::size_t row) {
  const auto* reals = std::get_if<RealColumn>(&column.values);
  return reals != nullptr ? fmt::format("{:.6g}", (*reals)[row]) : printable(cell_text(column, row));
}

std::string aligned(const Table& table, std::size_t rows) {
  // One very long id must not push every row off the screen.
  constexpr std::size_t kMaxWidth = 40;
  std::vector<std::string> lines(rows + 1);
  for (const Column& column : table.columns) {
    std::vector<std::string> cells{column.name};
    for (std::size_t row = 0; row < rows; ++row) cells.push_back(shown_cell(column, row));
    const std::size_t width = std::min(std::ranges::max(cells, {}, &std::string::size).size(), kMaxWidth);
    const bool last = &column == &table.columns.back();
    for (std::size_t i = 0; i < lines.size(); ++i)
      lines[i] += last ? cells[i] : fmt::format("{:<{}}  ", cells[i], width);
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

std::string summary(const Session& session, const Results& results, double seconds) {
  std::string text = fmt::format("{} and {} after batch {}, in {:.3f} s\n",
                                 counted(session.graph().vertex_count(), "vertex", "vertices"),
                                 counted(session.graph().edge_count(), "edge", "edges"),
                                 session.last_batch().batch, seconds);
  for (const Follower* follower : results.followers()) {
    std::vector<std::string> figures;
    for (const Figure& figure : follower->algorithm->figures()) {
      if (std::ranges::count(kCostFigures, figure.name) == 0) figures.push_back(figure_text(figure));
    }
    if (!figures.empty())
      text += fmt::format("{}: {}\n", follower->description.name, fmt::join(figures, ", "));
  }
  return text;
}

std::string first_rows(const Results& results, Selection selection) {
  // One row more tells whether any are left out.
  if (!selection.top) selection.limit = kRowsShown + 1;
  const Table table = results.table(selection);
  return selection.top ? aligned(table, table.rows()) : first_rows(table);
}

std::string first_rows(const Table& table) {
  if (table.rows() <= kRowsShown) return aligned(table, table.rows());
  return aligned(table, kRowsShown) + "... for every row, pass --out FILE or use a pipe\n";
}

}  // namespace freshet::cli
