#pragma once

#include <compare>
#include <cstdint>
#include <limits>

namespace freshet {

/// A vertex's number inside one graph. Users see an `Id` instead.
using Vertex = std::uint32_t;
inline constexpr Vertex kNoVertex = std::numeric_limits<Vertex>::max();
/// Vertex numbers stay below this, since vector gathers take signed 32-bit indices.
inline constexpr Vertex kMaxVertices = Vertex{1} << 31;

using Weight = double;
/// Stands where a row gives no weight: an insertion then weighs 1, and a deletion matches any copy.
inline constexpr Weight kNoWeight = std::numeric_limits<Weight>::quiet_NaN();

struct Edge {
  Vertex from;
  Vertex to;

  friend auto operator<=>(const Edge&, const Edge&) = default;
};

}  // namespace freshet
