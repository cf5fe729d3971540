#include "freshet/stream/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "freshet/base/spelling.hpp"
#include "freshet/engine/tables.hpp"
#include "stream/pieces.hpp"
#include "stream/ranking.hpp"

namespace freshet {
namespace {

using Field = Results::Field;

Column column_of(const Field& field, std::span<const Vertex> vertices) {
  Table table;
  field.follower->algorithm->append_columns(vertices, table);
  return {field.name, std::move(table.columns.at(field.position).values)};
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
  for (std::size_t i = 0; i < vertices.size(); ++i)
    out.push_back({reals != nullptr ? (*reals)[i] : static_cast<double>((*integers)[i]), vertices[i]});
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
  const auto refuse = [](const std::string& cause) { return Error(cause, Error::Kind::kWrongCall); };
  const auto labels = [](const Field& field) { return field.column->labels_groups; };
  if (selection.by.empty()) {
    auto field =
        std::ranges::find_if(fields_, [&](const Field& f) { return f.column->score && !selection.sizes; });
    if (field == fields_.end()) field = std::ranges::find_if(fields_, labels);
    if (field != fields_.end()) return *field;
    throw refuse(selection.sizes
                     ? "there are no groups to give the sizes of; add an algorithm that finds some"
                     : "no column is a score; name the column to rank by");
  }
  const auto field = std::ranges::find(fields_, selection.by, &Field::name);
  if (field == fields_.end()) {
    std::vector<std::string> names;
    std::ranges::transform(fields_, std::back_inserter(names), &Field::name);
    throw unknown_name("column", selection.by, names);
  }
  if (labels(*field)) return *field;
  if (selection.sizes)
    throw refuse(fmt::format("the column {} labels no groups, so it has no sizes", field->name));
  if (std::holds_alternative<IdColumn>(column_of(*field, {}).values))
    throw refuse(fmt::format("the column {} holds ids; rank by a column of numbers", field->name));
  return *field;
}

void Results::check(const Selection& selection) const {
  if (selection.top || selection.sizes) ranking_field(selection);
}

Buffer<Vertex> Results::select(const Selection& selection) const {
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
