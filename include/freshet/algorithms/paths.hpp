#pragma once

// Shortest paths from one source. While the source is not in the graph, nothing is reached.

#include <cstdint>
#include <memory>
#include <string>

#include "freshet/engine/algorithm.hpp"
#include "freshet/graph/graph.hpp"
#include "freshet/traverse/direction.hpp"

namespace freshet {

template <class Length>
class Paths : public Algorithm {
 public:
  /// Infinity or `kInfiniteInteger` if `v` is not reached.
  virtual Length value(Vertex v) const = 0;
  /// The vertex before `v`: of those on the shortest paths with fewest edges, that with the smallest id.
  /// `kNoVertex` for the source, and if `v` is not reached.
  virtual Vertex parent(Vertex v) const = 0;
  /// The number of vertices that are reached, with the source.
  virtual std::uint64_t reached() const = 0;
};

struct PathOptions {
  std::string source;
  Direction direction = Direction::kAuto;
};

/// The fewest edges. Columns: `hops`, `parent`.
struct Bfs : Paths<std::int64_t> {
  using Options = PathOptions;
  static std::unique_ptr<Bfs> make(Graph& graph, const Options& options);
};

/// The least sum of weights, none of which is negative. Columns: `distance`, `parent`.
struct Sssp : Paths<double> {
  using Options = PathOptions;
  static std::unique_ptr<Sssp> make(Graph& graph, const Options& options);
};

/// Like `Bfs`, but goes no further than `hops`.
struct KHop : Paths<std::int64_t> {
  struct Options {
    std::string source;
    std::uint32_t hops = 2;
    Direction direction = Direction::kAuto;
  };
  static std::unique_ptr<KHop> make(Graph& graph, const Options& options);
};

}  // namespace freshet
