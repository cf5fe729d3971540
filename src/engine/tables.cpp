#include "freshet/engine/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <type_traits>
#include <vector>

#include "freshet/runtime/parallel.hpp"

namespace freshet {
namespace {

template <class T, class Part>
void join(std::size_t count, Buffer<T>& whole, const Part& part) {
  append_parts(count, whole, part);
}

template <class Part>
void join(std::size_t count, IdColumn& whole, const Part& part) {
  append_parts(
      count, whole.words, [&](std::size_t i) -> const auto& { return part(i).words; });
  std::vector<std::size_t> first_row(count + 1);
  std::vector<std::size_t> first_byte(count + 1);
  bool typed = false;
  for (std::size_t i = 0; i < count; ++i) {
    first_row[i + 1] = first_row[i] + part(i).size();
    first_byte[i + 1] = first_byte[i] + part(i).text.size();
    typed = typed || !part(i).types.empty();
  }
  if (!typed) return;
  whole.types.resize(whole.size());
  whole.text.resize(first_byte.back());
  run_tasks(count, [&](std::size_t i) {
    const IdColumn& ids = part(i);
    std::ranges::copy(ids.text, whole.text.data() + first_byte[i]);
    for (std::size_t row = 0; row < ids.size(); ++row) {
      whole.types[first_row[i] + row] = ids.type(row);
      if (is_text(ids.type(row))) whole.words[first_row[i] + row] += first_byte[i] << IdColumn::kLengthBits;
    }
  });
}

}  // namespace

Table concatenate(std::span<const Table> parts) {
  Table whole;
  for (std::size_t c = 0; c < parts.front().columns.size(); ++c) {
    const Column& first = parts.front().columns[c];
    const auto join_column = [&]<class Values>(const Values&) {
      Values values;
      join(parts.size(), values,
           [&](std::size_t i) -> const Values& { return std::get<Values>(parts[i].columns[c].values); });
      whole.columns.push_back({first.name, std::move(values)});
    };
    std::visit(join_column, first.values);
  }
  return whole;
}

Table build_table(std::size_t rows, FunctionRef<Table(std::size_t, std::size_t)> part) {
  const std::size_t size = task_size(kHeavyGrain);
  if (rows <= size) return part(0, rows);
  std::vector<Table> parts(divide_up(rows, size));
  parallel_ranges(rows, kHeavyGrain,
                  [&](std::size_t begin, std::size_t end) { parts[begin / size] = part(begin, end); });
  return concatenate(parts);
}

void show_kinds(Table& table) {
  for (auto column = table.columns.begin(); column != table.columns.end(); ++column) {
    auto* ids = std::get_if<IdColumn>(&column->values);
    if (ids == nullptr) continue;
    const bool split = column->name == "vertex";
    IdColumn shown;
    IdColumn kinds;
    for (std::size_t row = 0; row < ids->size(); ++row) {
      const Id id = (*ids)[row];
      if (split) kinds.push_back(Id::known_text(id.is_right() ? "right" : "left"));
      split || !id.is_right() ? shown.push_back(id.with_kind(false)) : shown.push_back(id.to_string());
    }
    *ids = std::move(shown);
    if (split) column = table.columns.insert(column + 1, {"kind", std::move(kinds)});
  }
}

std::string cell_text(const Column& column, std::size_t row) {
  const auto text = [&]<class Values>(const Values& values) {
    if constexpr (std::is_same_v<Values, IdColumn>) {
      return values[row].to_string();
    } else if constexpr (std::is_same_v<Values, IntegerColumn>) {
      return values[row] == kInfiniteInteger ? std::string("inf") : std::to_string(values[row]);
    } else {
      return fmt::format("{}", values[row]);
    }
  };
  return std::visit(text, column.values);
}

}  // namespace freshet
