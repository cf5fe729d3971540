#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "freshet/engine/description.hpp"
#include "freshet/io/sink.hpp"

namespace freshet {

/// An algorithm that follows a session's graph.
struct Follower {
  Description description;
  std::unique_ptr<Algorithm> algorithm;
  /// What the last batch touched, while changes are watched.
  Touched touched;
  /// What the last batch took.
  double compute_ms = 0;
};

/// Which rows of the results to list, and in what order. By default: every vertex, in ascending order.
struct Selection {
  /// Only this many rows, the highest first. Ties go to the smaller id.
  std::optional<std::size_t> top;
  /// The column that decides what is highest; one of labels ranks by the size of the group. By default it
  /// is the first score, or else the first column of labels. Infinite values come last. With `path_to`, it is
  /// a column of the algorithm whose path is meant.
  std::string by;
  /// Lists groups, such as components, with their sizes instead of vertices, the largest first.
  bool sizes = false;
  /// Only the rows of the path to this vertex, from its start; none if no path reaches it.
  std::optional<std::string> path_to;
  /// Stops after this many rows, in whichever order.
  std::size_t limit = std::numeric_limits<std::size_t>::max();
};

/// A live view of the results of one or more algorithms. It lasts as long as their session, and any thread
/// may read it between batches. Tables are copies, which later batches leave alone.
class Results {
 public:
  struct Field {
    /// The column's name, after its algorithm's where two would clash.
    std::string name;
    const Follower* follower;
    const ColumnDescription* column;
    /// Its place among its algorithm's columns.
    std::size_t position;
  };

  Results(const Graph& graph, std::vector<const Follower*> followers);

  /// The column `vertex`, and then each algorithm's. With `sizes`, the column of labels and `size`.
  Table table(const Selection& selection = {}) const;
  Table top(std::size_t count) const { return table({.top = count}); }
  Table sizes() const { return table({.sizes = true}); }
  /// Like `table`, in pieces, so that the whole is never in memory.
  void write(Sink& sink, const Selection& selection = {}) const;
  /// Writes a file whole or not at all, in the format that its name asks for.
  void write(const std::string& path, const Selection& selection = {}) const;
  /// Throws if `selection` does not suit these results.
  void check(const Selection& selection) const;

  /// Whether a path leads to `selection.path_to`, which is set. Throws if the graph has no such vertex.
  bool reaches(const Selection& selection) const;

  bool contains(Id id) const { return graph_->ids().find(id) != kNoVertex; }
  /// The vertex called `id`. Throws if the graph has none.
  Vertex vertex(Id id) const;
  /// The algorithms' columns alone, for `vertices`, made on the calling thread.
  Table values(std::span<const Vertex> vertices) const;

  const Graph& graph() const { return *graph_; }
  std::span<const Follower* const> followers() const { return followers_; }
  std::span<const Field> fields() const { return fields_; }

 private:
  const Field& ranking_field(const Selection& selection) const;
  const Field& path_field(const Selection& selection) const;
  Buffer<Vertex> path(const Selection& selection) const;
  Buffer<Vertex> select(const Selection& selection) const;
  Table rows(std::span<const Vertex> vertices, const Selection& selection) const;

  const Graph* graph_;
  std::vector<const Follower*> followers_;
  std::vector<Field> fields_;
};

/// The results of one algorithm of a known type.
template <class T>
class Result : public Results {
 public:
  Result(const Graph& graph, const Follower& follower) : Results(graph, {&follower}) {}

  /// The value of one vertex. Throws if the graph has none called `id`. An `Id` that comes back borrows its
  /// text until the next batch.
  auto operator[](Id id) const { return (*this)->value(vertex(id)); }
  /// The algorithm itself, as in `wcc->components()`.
  const T* operator->() const { return static_cast<const T*>(followers().front()->algorithm.get()); }
};

}  // namespace freshet
