#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "freshet/stream/results.hpp"
#include "stream/scale_tree.hpp"

namespace freshet {

/// For one column of results, the value last listed for each vertex. Threads may work on different vertices.
class ListedColumn {
 public:
  /// `shape` gives the column's name and type.
  ListedColumn(Column shape, const Results::Field& field, const Dictionary& ids, double threshold);

  /// Starts a batch. Appends the first of each 64 vertices that the algorithm's scale may have changed, or
  /// returns false if it cannot tell which.
  bool begin(Buffer<Vertex>& suspects);
  /// Says that every vertex is about to be looked at.
  void expect_everything() { quiet_.clear(); }

  /// Whether the value in `row` of `now` counts as a change for `v`.
  bool differs(Vertex v, const Column& now, std::size_t row);
  /// Ends a look at `v`, whose value has just been `listed`, or not.
  void settle(Vertex v, const Column& now, std::size_t row, bool listed);

  Column values(std::span<const Vertex> vertices) const;

 private:
  std::uint64_t encode(const Column& now, std::size_t row);
  Id decode_id(std::uint64_t code) const;

  Column shape_;
  const Algorithm& algorithm_;
  bool names_vertices_;
  const Dictionary& ids_;
  double threshold_;
  /// A number's bits, or the vertex that is named. A vertex that departs is no one's value when its batch
  /// ends, so a number that is reused later is never mistaken for it.
  PlacedArray<std::uint64_t> codes_;
  double scale_ = 1;
  ScaleTree quiet_;

  /// Other text gets the codes from `kMaxVertices` up.
  std::mutex others_mutex_;
  std::deque<OwnedId> others_;
  std::map<Id, std::uint64_t> other_codes_;
};

}  // namespace freshet
