#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "freshet/base/buffer.hpp"
#include "freshet/base/types.hpp"

namespace freshet {

/// Finds the vertices whose values a change of scale may have moved too far, without looking at the others.
///
/// Each leaf holds, for 64 vertices, an interval of scales within which all of them stay quiet. Each node
/// above holds the intersection of its 64 children. An interval may be narrower than it need be, which only
/// costs a look at its vertices.
class ScaleTree {
 public:
  static constexpr Vertex kFanOut = 64;

  /// Open at both ends.
  struct Interval {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    bool contains(double scale) const { return low < scale && scale < high; }
  };

  /// Makes room for the vertices below `bound`.
  void grow(Vertex bound);
  /// Forgets every interval.
  void clear();
  /// Notes that `v` stays quiet within `quiet`. Threads may call it at once.
  void narrow(Vertex v, Interval quiet);
  /// Appends the first vertex of each leaf that `scale` lies outside of, and forgets that leaf's interval.
  void expire(double scale, Buffer<Vertex>& leaves);

 private:
  /// Enough for the top level of the largest graph to have 128 nodes.
  static constexpr std::size_t kLevels = 4;

  void expire(std::size_t level, std::size_t node, double scale, Buffer<Vertex>& leaves);

  /// The leaves come first.
  std::vector<std::vector<Interval>> levels_{kLevels};
};

}  // namespace freshet
