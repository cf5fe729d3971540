#include "io/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "freshet/base/error.hpp"
#include "io/row_parser.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

bool has_digit(std::string_view cell) { return std::ranges::any_of(cell, is_digit); }

std::string without_digits(std::string_view cell) {
  std::string letters(cell);
  std::erase_if(letters, is_digit);
  return letters;
}

/// Whether the ids in `row` are followed only by weights and times, as in no header. A title may end in a
/// number too, so between blanks that must be a time.
bool ends_in_values(const SampleRow& row, const ReadOptions& options) {
  if (row.cells.size() < 3) return false;
  const auto is_value = [](std::string_view cell) {
    return is_number(cell) || looks_like_date(cell) || looks_like_clock(cell);
  };
  return std::ranges::all_of(std::span(row.cells).subspan(2), is_value) &&
         (row.separator != kBlanks || options.times == TimeUse::kNeeded);
}

}  // namespace

bool is_number(std::string_view cell) { return has_digit(cell) && to_number(cell, true); }

bool is_wordy(std::string_view cell) {
  return !cell.empty() && !has_digit(cell) && cell.find_first_of("@/") == std::string::npos;
}

bool fits_under(const SampleRow& row, const SampleRow& header) {
  return row.separator == header.separator && row.cells.size() == header.cells.size();
}

std::vector<std::size_t> HeaderFinder::id_columns() const {
  Roles roles = choice_.uses_names() ? Roles() : choice_.roles({}, options_.vertex_list, file_);
  fill_in_ids(roles, options_.vertex_list);
  return {roles.source, roles.target};
}

bool HeaderFinder::is_update(const SampleRow& row) const {
  if (options_.vertex_list || row.cells.size() < 2) return false;
  if (starts_with_op(row)) return true;
  if (choice_.uses_names()) return false;
  const std::string_view cell = row[choice_.roles({}, false, file_).op];
  return op_of(cell) && !is_among(lowered(cell), {"a", "d"});
}

bool HeaderFinder::plainly_data(const SampleRow& first) const {
  if (is_update(first)) return true;
  if (options_.header) return !*options_.header;
  if (choice_.uses_names()) return false;
  return std::ranges::all_of(id_columns(), [&](std::size_t column) { return is_number(first[column]); });
}

bool HeaderFinder::can_tell(Sample rows) const {
  if (plainly_data(rows[0]) || rows.size() > kMaxTitleRows) return true;
  if (!options_.header && !choice_.uses_names() && ends_in_values(rows[0], options_)) return true;
  return std::ranges::adjacent_find(rows, [&](const SampleRow& above, const SampleRow& below) {
           return fits_under(below, above) || has_known_names(above);
         }) != rows.end();
}

bool HeaderFinder::has_known_names(const SampleRow& row) const {
  if (choice_.uses_names())
    return choice_.named_in(row.cells) && (options_.vertex_list || row.cells.size() > 1);
  if (std::ranges::any_of(row.cells, is_number) || starts_with_op(row)) return false;
  const Roles roles = usual_roles(row.cells, options_.vertex_list);
  return roles.source != kNoColumn && (options_.vertex_list || roles.target != kNoColumn);
}

/// Whether the first row's ids come again below it, or others like them, as `node3` is like `node1`.
bool HeaderFinder::names_recur(Sample rows) const {
  const std::vector<std::size_t> columns = id_columns();
  return std::ranges::any_of(rows.subspan(1), [&](const SampleRow& row) {
    if (row.cells == rows[0].cells) return false;  // a header that was repeated proves nothing
    return std::ranges::any_of(columns, [&](std::size_t own) {
      return std::ranges::any_of(columns, [&](std::size_t other) {
        const std::string_view name = rows[0][own];
        return !name.empty() &&
               (name == row[other] || (has_digit(name) && !is_number(name) && has_digit(row[other]) &&
                                       without_digits(name) == without_digits(row[other])));
      });
    });
  });
}

/// Whether the first row, which has no known names, differs from the rest as a header would.
bool HeaderFinder::stands_out(Sample rows) const {
  const SampleRow& first = rows[0];
  // A title, which may hold a number, is split unlike the rows.
  const auto split_otherwise = [&](const SampleRow& row) {
    return row.separator != first.separator && row.cells.size() > 1;
  };
  if (rows.size() > 1 && !is_number(first[0]) && std::ranges::all_of(rows.subspan(1), split_otherwise))
    return true;
  if (std::ranges::any_of(first.cells, is_number)) return false;
  const std::vector<std::size_t> ids = id_columns();
  if (std::ranges::all_of(ids, [&](std::size_t column) { return sounds_like_column(first[column]); }))
    return true;
  if (rows.size() == 1) return false;

  for (std::size_t column = 0; column < first.cells.size(); ++column) {
    const auto all_below = [&](const auto& holds) {
      return std::ranges::all_of(rows.subspan(1), [&](const SampleRow& row) { return holds(row[column]); });
    };
    if (all_below(is_number)) return true;
    if (is_wordy(first[column]) &&
        all_below([](std::string_view cell) { return !cell.empty() && !is_wordy(cell); }))
      return true;
  }
  // Tables usually have a header, and lists with spaces do not. Words of one or two letters name no column.
  return first.separator != kBlanks && std::ranges::all_of(first.cells, [](std::string_view cell) {
           return cell.size() > 2 && is_wordy(cell);
         });
}

std::optional<std::size_t> HeaderFinder::find(Sample rows) const {
  if (rows.empty() || plainly_data(rows[0])) return std::nullopt;
  const bool told = options_.header || choice_.uses_names();

  for (std::size_t i = 0; i < std::min(rows.size(), kMaxTitleRows + 1); ++i) {
    if (!has_known_names(rows[i])) continue;
    // A title may hold the same words, as "Edges from A to B" does; a header is split like the rows below it.
    const bool last = i + 1 == rows.size();
    if (!last && !fits_under(rows[i + 1], rows[i]) && has_known_names(rows[i + 1])) continue;
    const auto fitting =
        std::ranges::count_if(rows.first(i), [&](const SampleRow& row) { return fits_under(row, rows[i]); });
    if (!told && fitting != 0) ask(rows[i]);
    if (!told && names_recur(rows.subspan(i))) ask(rows[i]);
    return i;
  }
  if (told) return 0;

  if (names_recur(rows)) return std::nullopt;
  // Unknown ids beside a known further name, as in `payer,payee,weight`.
  const Roles roles = usual_roles(rows[0].cells, options_.vertex_list);
  const std::vector<std::size_t> ids = id_columns();
  const bool further_name =
      std::ranges::any_of(std::array{roles.weight, roles.time}, [&](std::size_t column) {
        return column != kNoColumn && column > ids[1] && (rows.size() == 1 || has_digit(rows[1][column]));
      });
  if (further_name) return 0;
  if (stands_out(rows)) ask(rows[0]);
  return std::nullopt;
}

void HeaderFinder::ask(const SampleRow& row) const {
  const std::string text = shown(fmt::to_string(fmt::join(row.cells, {&row.separator, 1})));
  throw Doubt(file_, row.line,
              text + (options_.vertex_list ? " could be a header or a vertex; put the line \"vertex\" in "
                                             "place of a header, or above the first vertex"
                                           : " could be a header or an edge; pass --header or --no-header"));
}

}  // namespace freshet::io
