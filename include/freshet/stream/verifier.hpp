#pragma once

#include <span>
#include <vector>

#include "freshet/engine/description.hpp"
#include "freshet/engine/plain_graph.hpp"
#include "freshet/stream/results.hpp"

namespace freshet {

/// Checks a graph and its algorithms against their serial references, which work on a record of the rows.
class Verifier {
 public:
  /// `results` are of a graph that is still empty. `arguments` has one entry for each of their algorithms.
  /// Throws if one of them has no reference.
  Verifier(Results results, std::vector<Arguments> arguments);

  /// Takes the same rows as the graph.
  void record(std::span<const RowSlice> rows) { ledger_.record(rows); }
  /// The first difference that is found after a batch.
  Difference check();

 private:
  Results results_;
  std::vector<Arguments> arguments_;
  Ledger ledger_;
};

}  // namespace freshet
