#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "freshet/stream/results.hpp"

namespace freshet {

/// What the last batch changed in some results. `Session::watch` makes one.
///
/// A vertex is listed when it arrives, when it departs, when a discrete value differs from the one last
/// listed, and when a real one has moved from it by the threshold, as a share of the one last listed. The
/// work follows the number of vertices that a batch touches, not the size of the graph.
class Changes {
 public:
  static constexpr double kDefaultThreshold = 0.01;

  /// Starts by listing every vertex as added in `batch`. Throws for a negative threshold.
  Changes(Results results, double threshold, std::uint64_t batch);
  Changes(const Changes&) = delete;
  Changes& operator=(const Changes&) = delete;
  ~Changes();

  std::size_t size() const;
  /// The columns `batch`, `change` (added, changed or removed) and `vertex`, and then the results', in
  /// ascending order of vertex. A removed vertex has the values that were last listed for it.
  Table table() const;
  /// Like `table`, in pieces.
  void write(Sink& sink) const;

 private:
  friend class Session;
  class State;

  /// Takes note of the vertices that come and go in `delta`, one of the current batch's.
  void note(const Delta& delta);
  /// Finds the changes, once the algorithms are up to date.
  void collect(std::uint64_t batch);

  std::unique_ptr<State> state_;
};

}  // namespace freshet
