#include "freshet/stream/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "freshet/base/spelling.hpp"
#include "freshet/engine/tables.hpp"
#include "stream/pieces.hpp"
#include "stream/ranking.hpp"

namespace freshet {
namespace {

using Field = Results::Field;

Error wrong_call(const std::string& cause) { return Error(cause, Error::Kind::kWrongCall); }

template <class Keep>
std::vector<std::string> names_of(std::span<const Field> fields, const Keep& keep) {
  std::vector<std::string> names;
  for (const Field& field : fields) {
    if (keep(field)) names.push_back(field.name);
  }
  return names;
}

const Field& field_called(std::span<const Field> fields, const std::string& name) {
  const auto field = std::ranges::find(fields, name, &Field::name);
  if (field != fields.end()) return *field;
  throw unknown_name("column", name, names_of(fields, [](const Field&) { return true; }));
}

bool is_infinite(const Column& column, std::size_t row) {
  if (const auto* reals = std::get_if<RealColumn>(&column.values)) return std::isinf((*reals)[row]);
  const auto* integers = std::get_if<IntegerColumn>(&column.values);
  return integers != nullptr && (*integers)[row] == kInfiniteInteger;
}

Column column_of(const Field& field, std::span<const Vertex> vertices) {
  Table table;
  field.follower->algorithm->append_columns(vertices, table);
  return {field.name, std::move(table.columns.at(field.position).values)};
}

bool holds_numbers(const Field& field) {
  return !std::holds_alternative<IdColumn>(column_of(field, {}).values);
}

/// What to do when `--top` has nothing to rank by.
std::string ranking_advice(std::span<const Field> fields) {
  const std::vector<std::string> names = names_of(
      fields, [](const Field& field) { return field.column->labels_groups || holds_numbers(field); });
  if (names.empty()) return "drop --top, or add an algorithm that gives numbers";
  return fmt::format("say what --top ranks by, with --by {}", fmt::join(names, " or --by "));
}

const Grouping& groups_of(const Field& field) {
  return static_cast<const Grouping&>(*field.follower->algorithm);
}

/// Ranks each vertex by its group, or each label by the group that has it.
void rank_by_size(const Field& field, bool labels, std::span<const Vertex> vertices, Buffer<Ranked>& out) {
  for (const Vertex v : vertices) {
    const std::uint64_t size = labels ? groups_of(field).members(v) : groups_of(field).size(v);
    if (size != 0) out.push_back({static_cast<double>(size), v});
  }
}

void rank_by_value(const Field& field, std::span<const Vertex> vertices, Buffer<Ranked>& out) {
  const Column column = column_of(field, vertices);
  const auto* reals = std::get_if<RealColumn>(&column.values);
  const auto* integers = std::get_if<IntegerColumn>(&column.values);
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const double value = reals != nullptr ? (*reals)[i] : static_cast<double>((*integers)[i]);
    out.push_back({is_infinite(column, i) ? -std::numeric_limits<double>::infinity() : value, vertices[i]});
  }
}

}  // namespace

Results::Results(const Graph& graph, std::vector<const Follower*> followers)
    : graph_(&graph), followers_(std::move(followers)) {
  for (const Follower* follower : followers_) {
    const std::vector<ColumnDescription>& columns = follower->description.columns;
    for (std::size_t i = 0; i < columns.size(); ++i)
      fields_.push_back({columns[i].name, follower, &columns[i], i});
  }
  for (Field& field : fields_) {
    const auto clashes = [&](const Field& other) {
      return &other != &field && other.column->name == field.column->name;
    };
    if (std::ranges::any_of(fields_, clashes))
      field.name = field.follower->description.name + "." + field.name;
  }
}

Vertex Results::vertex(Id id) const {
  const Vertex v = graph_->ids().find(id);
  if (v == kNoVertex) throw Error(fmt::format("the graph has no vertex \"{}\"", id.to_string()));
  return v;
}

Table Results::values(std::span<const Vertex> vertices) const {
  Table table;
  for (const Follower* follower : followers_) follower->algorithm->append_columns(vertices, table);
  if (table.columns.size() != fields_.size())
    throw Error("an algorithm gives other columns than its description lists");
  for (std::size_t i = 0; i < fields_.size(); ++i) table.columns[i].name = fields_[i].name;
  return table;
}

const Field& Results::ranking_field(const Selection& selection) const {
  const auto labels = [](const Field& field) { return field.column->labels_groups; };
  if (selection.by.empty()) {
    auto field =
        std::ranges::find_if(fields_, [&](const Field& f) { return f.column->score && !selection.sizes; });
    if (field == fields_.end()) field = std::ranges::find_if(fields_, labels);
    if (field != fields_.end()) return *field;
    throw wrong_call(selection.sizes
                         ? "there are no groups to give the sizes of; add an algorithm that finds some"
                         : "no column is a score; " + ranking_advice(fields_));
  }
  const Field& field = field_called(fields_, selection.by);
  if (labels(field)) return field;
  if (selection.sizes)
    throw wrong_call(fmt::format("the column {} labels no groups, so it has no sizes", field.name));
  if (!holds_numbers(field))
    throw wrong_call(fmt::format("the column {} holds ids; {}", field.name, ranking_advice(fields_)));
  return field;
}

const Field& Results::path_field(const Selection& selection) const {
  if (selection.top || selection.sizes)
    throw wrong_call(fmt::format("--path-to and {} each choose the rows; drop one of them",
                                 selection.top ? "--top" : "--sizes"));
  const auto leads_back = [](const Field& field) { return field.column->leads_back; };
  const std::vector<std::string> all = names_of(fields_, leads_back);
  if (all.empty())
    throw wrong_call(
        "--path-to needs a column that leads back along paths; add an algorithm that finds some, such as "
        "bfs");
  const Field* chosen = selection.by.empty() ? nullptr : &field_called(fields_, selection.by);
  if (chosen != nullptr && leads_back(*chosen)) return *chosen;
  const std::vector<std::string> meant = names_of(fields_, [&](const Field& field) {
    return leads_back(field) && (chosen == nullptr || field.follower == chosen->follower);
  });
  if (meant.size() == 1) return field_called(fields_, meant.front());
  throw wrong_call(fmt::format("{}; say which column --path-to follows, with --by {}",
                               meant.empty() ? "the column " + selection.by + " belongs to no paths"
                                             : "there are several kinds of path",
                               fmt::join(all, " or --by ")));
}

void Results::check(const Selection& selection) const {
  if (selection.path_to) path_field(selection);
  if (selection.top || selection.sizes) ranking_field(selection);
}

bool Results::reaches(const Selection& selection) const {
  const Field& field = path_field(selection);
  const Vertex end = vertex(selection.path_to.value());
  Table row;
  field.follower->algorithm->append_columns({&end, 1}, row);
  return std::get<IdColumn>(row.columns.at(field.position).values)[0] != kNoId ||
         !is_infinite(row.columns.front(), 0);
}

Buffer<Vertex> Results::path(const Selection& selection) const {
  if (!reaches(selection)) return {};
  const Field& field = path_field(selection);
  Buffer<Vertex> vertices{vertex(*selection.path_to)};
  for (;;) {
    const Column column = column_of(field, {&vertices.back(), 1});
    const Id before = std::get<IdColumn>(column.values)[0];
    if (before == kNoId) break;
    if (vertices.size() == graph_->vertex_count())
      throw Error(fmt::format("the column {} leads in a circle from vertex \"{}\", which is a fault in {}",
                              field.name, *selection.path_to, field.follower->description.name));
    vertices.push_back(vertex(before));
  }
  std::ranges::reverse(vertices);
  vertices.resize(std::min(vertices.size(), selection.limit));
  return vertices;
}

Buffer<Vertex> Results::select(const Selection& selection) const {
  if (selection.path_to) return path(selection);
  const std::size_t count = std::min(selection.limit, selection.top.value_or(selection.limit));
  if (!selection.top && !selection.sizes) {
    if (count >= graph_->vertex_count()) return graph_->ids().sorted();
    return highest(*graph_, count, [](std::span<const Vertex> vertices, Buffer<Ranked>& out) {
      for (const Vertex v : vertices) out.push_back({0, v});
    });
  }
  const Field& field = ranking_field(selection);
  return highest(*graph_, count, [&](std::span<const Vertex> vertices, Buffer<Ranked>& out) {
    field.column->labels_groups ? rank_by_size(field, selection.sizes, vertices, out)
                                : rank_by_value(field, vertices, out);
  });
}

Table Results::rows(std::span<const Vertex> vertices, const Selection& selection) const {
  const Field* labels = selection.sizes ? &ranking_field(selection) : nullptr;
  return build_table(vertices.size(), [&](std::size_t begin, std::size_t end) {
    const std::span<const Vertex> some = vertices.subspan(begin, end - begin);
    Table table;
    if (labels == nullptr) {
      table = values(some);
      table.columns.insert(table.columns.begin(), {"vertex", graph_->ids().column(some)});
      return table;
    }
    IntegerColumn sizes;
    for (const Vertex v : some) sizes.push_back(static_cast<std::int64_t>(groups_of(*labels).members(v)));
    table.columns.push_back({labels->name, graph_->ids().column(some)});
    table.columns.push_back({"size", std::move(sizes)});
    return table;
  });
}

Table Results::table(const Selection& selection) const { return rows(select(selection), selection); }

void Results::write(Sink& sink, const Selection& selection) const {
  write_pieces<Vertex>(sink, select(selection),
                       [&](std::span<const Vertex> some) { return rows(some, selection); });
}

void Results::write(const std::string& path, const Selection& selection) const {
  const std::unique_ptr<Sink> sink = open_sink(path, Output::Mode::kWhole);
  write(*sink, selection);
  sink->close();
}

}  // namespace freshet
