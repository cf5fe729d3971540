#include "cli/partition_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/terminal.hpp"
#include "freshet/base/error.hpp"
#include "freshet/engine/tables.hpp"
#include "freshet/partition/edges.hpp"
#include "freshet/runtime/groups.hpp"
#include "stream/pieces.hpp"

namespace freshet::cli {
namespace {

template <class Partition>
const Partition& only(const Results& results) {
  return dynamic_cast<const Partition&>(*results.followers().front()->algorithm);
}

/// The columns `src`, `dst` and `part` of `edges`, where the one at `i` is in `part_of(i)`.
template <class PartOf>
Table edge_rows(const Graph& graph, std::span<const Edge> edges, const PartOf& part_of) {
  return build_table(edges.size(), [&](std::size_t begin, std::size_t end) {
    Buffer<Vertex> sources;
    Buffer<Vertex> targets;
    IntegerColumn parts;
    for (std::size_t i = begin; i < end; ++i) {
      sources.push_back(edges[i].from);
      targets.push_back(edges[i].to);
      parts.push_back(part_of(i));
    }
    Table table;
    table.columns.push_back({"src", graph.ids().column(sources)});
    table.columns.push_back({"dst", graph.ids().column(targets)});
    table.columns.push_back({"part", std::move(parts)});
    if (graph.options().bipartite) show_kinds(table);
    return table;
  });
}

/// The rows of `some`, which lie in `placed`.
Table edge_rows(const Graph& graph, const PlacedEdges& placed, std::span<const Edge> some) {
  const Part* parts = placed.parts.data() + (some.data() - placed.edges.data());
  return edge_rows(graph, some, [parts](std::size_t i) { return parts[i]; });
}

/// Writes the `items` of each part, which `part_of(i)` names, to a file of its own.
template <class Item, class PartOf, class MakeRows>
void write_parts(const std::filesystem::path& folder, std::size_t parts, const Buffer<Item>& items,
                 const PartOf& part_of, const MakeRows& rows) {
  Groups<Item> groups;
  groups.assign(
      items.size(), parts, [&](std::size_t i) { return items[i]; }, part_of);
  for (std::size_t part = 0; part < parts; ++part) {
    const std::unique_ptr<Sink> sink =
        open_sink(folder / fmt::format("part-{:05}.tsv", part), Output::Mode::kWhole);
    write_pieces<Item>(*sink, groups[part], [&](std::span<const Item> some) { return rows(some, part); });
    sink->close();
  }
  // Hadoop's sign that a folder is complete.
  Output(folder / "_SUCCESS", Output::Mode::kWhole).close();
}

double cut_share(const Graph& graph, const VertexPartition& partition) {
  return static_cast<double>(partition.cut()) /
         static_cast<double>(std::max<std::uint64_t>(graph.edge_count(), 1));
}

}  // namespace

void PartitionReport::write_table(const Results& results, Sink& sink) const {
  if (rows_ == Rows::kMethods) return sink.write(compare(results));
  const std::shared_ptr<const PlacedEdges> placed = only<EdgePartition>(results).edges();
  write_pieces<Edge>(sink, placed->edges,
                     [&](std::span<const Edge> some) { return edge_rows(results.graph(), *placed, some); });
}

Table PartitionReport::first_rows(const Results& results, std::size_t rows) const {
  if (rows_ == Rows::kMethods) return compare(results);
  const std::shared_ptr<const PlacedEdges> placed = only<EdgePartition>(results).edges();
  return edge_rows(results.graph(), *placed, std::span(placed->edges).first(std::min(rows, placed->size())));
}

void PartitionReport::write_changes(const Results& results, std::uint64_t batch, Sink& sink) const {
  const auto write = [&](const PlacedEdges& placed, Id change) {
    write_pieces<Edge>(sink, placed.edges, [&](std::span<const Edge> some) {
      Table table = edge_rows(results.graph(), placed, some);
      IdColumn changes;
      for (std::size_t i = 0; i < some.size(); ++i) changes.push_back(change);
      table.columns.insert(table.columns.begin(), {"change", std::move(changes)});
      table.columns.insert(table.columns.begin(),
                           {"batch", IntegerColumn(some.size(), static_cast<std::int64_t>(batch))});
      return table;
    });
  };
  write(only<EdgePartition>(results).removed(), "removed");
  write(only<EdgePartition>(results).added(), "added");
}

void PartitionReport::note_batch(const Results& results) {
  compute_ms_.resize(results.followers().size());
  for (std::size_t i = 0; i < compute_ms_.size(); ++i) compute_ms_[i] += results.followers()[i]->compute_ms;
  if (rows_ == Rows::kVertices) moves_ += only<VertexPartition>(results).moved();
}

void PartitionReport::conclude(const Results& results) {
  require_enough_vertices(results.graph().vertex_count(), call_.options.parts);
  if (!call_.run.split.empty()) split(results);
  if (!call_.run.quiet && rows_ != Rows::kMethods) tell(measures(results));
}

std::string PartitionReport::measures(const Results& results) const {
  std::string text = fmt::format("{}: {} {}, ", results.followers().front()->description.name,
                                 call_.options.parts, call_.options.parts == 1 ? "part" : "parts");
  if (rows_ == Rows::kEdges) {
    const auto& partition = only<EdgePartition>(results);
    text += fmt::format("balance {:.3f}, replication factor {:.3f}", partition.balance(),
                        partition.replication());
  } else {
    const auto& partition = only<VertexPartition>(results);
    text += fmt::format("balance {:.3f}, cut {} of {} edges ({:.1f}%)", partition.balance(), partition.cut(),
                        results.graph().edge_count(), 100 * cut_share(results.graph(), partition));
    if (moves_ != 0 || !call_.from.empty()) text += fmt::format(", moved {}", moves_);
  }
  return text + fmt::format(", in {:.1f} ms", compute_ms_.at(0));
}

Table PartitionReport::compare(const Results& results) const {
  const std::array<std::string, 7> names{"method",    "splits",      "balance", "cut",
                                         "cut_share", "replication", "ms"};
  std::array<IdColumn, names.size()> columns;
  for (std::size_t i = 0; i < results.followers().size(); ++i) {
    const Follower& follower = *results.followers()[i];
    const auto rounded = [](double value) { return fmt::format("{:.3f}", value); };
    std::array<std::string, names.size()> row{follower.description.name};
    if (const auto* vertices = dynamic_cast<const VertexPartition*>(follower.algorithm.get())) {
      row = {row[0], "vertices", rounded(vertices->balance()), std::to_string(vertices->cut()),
             rounded(cut_share(results.graph(), *vertices))};
    } else {
      const auto& edges = dynamic_cast<const EdgePartition&>(*follower.algorithm);
      row = {row[0], "edges", rounded(edges.balance()), "", "", rounded(edges.replication())};
    }
    row.back() = fmt::format("{:.1f}", i < compute_ms_.size() ? compute_ms_[i] : 0);
    for (std::size_t c = 0; c < row.size(); ++c) columns[c].push_back(row[c].empty() ? kNoId : Id(row[c]));
  }
  Table table;
  for (std::size_t c = 0; c < names.size(); ++c) table.columns.push_back({names[c], std::move(columns[c])});
  return table;
}

void PartitionReport::split(const Results& results) const {
  const Graph& graph = results.graph();
  if (rows_ == Rows::kEdges) {
    const std::shared_ptr<const PlacedEdges> placed = only<EdgePartition>(results).edges();
    const auto rows = [&](std::span<const Edge> some, std::size_t part) {
      return edge_rows(graph, some, [part](std::size_t) { return static_cast<Part>(part); });
    };
    return write_parts(
        call_.run.split, call_.options.parts, placed->edges, [&](std::size_t i) { return placed->parts[i]; },
        rows);
  }
  const Buffer<Vertex> vertices = graph.ids().sorted();
  const auto rows = [&](std::span<const Vertex> some, std::size_t) {
    Table table = results.values(some);
    table.columns.insert(table.columns.begin(), {"vertex", graph.ids().column(some)});
    if (graph.options().bipartite) show_kinds(table);
    return table;
  };
  const auto& partition = only<VertexPartition>(results);
  write_parts(
      call_.run.split, call_.options.parts, vertices,
      [&](std::size_t i) { return partition.value(vertices[i]); }, rows);
}

}  // namespace freshet::cli
