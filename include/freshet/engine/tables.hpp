#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "freshet/base/function_ref.hpp"
#include "freshet/base/table.hpp"

namespace freshet {

/// Joins, in parallel, one or more tables that have the same columns.
Table concatenate(std::span<const Table> parts);

/// Makes a table of `rows` rows in parallel, from the tables that `part(begin, end)` returns. Without rows
/// it still has its columns.
Table build_table(std::size_t rows, FunctionRef<Table(std::size_t, std::size_t)> part);

/// Makes a table of a bipartite graph fit to be written. The column `vertex` is followed by `kind`, which is
/// `left` or `right`. Elsewhere, an id of the second kind becomes a text such as `right:7`.
void show_kinds(Table& table);

/// One value, as text for a message.
std::string cell_text(const Column& column, std::size_t row);

}  // namespace freshet
