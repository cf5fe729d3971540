#pragma once

// The graph as references see it. Nothing here touches the store or the dictionary, which it is there to
// check.

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "freshet/base/rows.hpp"

namespace freshet {

/// The vertices and edges that are alive at one moment.
struct PlainGraph {
  struct Link {
    /// Positions in `ids`.
    std::uint32_t from;
    std::uint32_t to;
    Weight weight;
  };

  /// Ascending.
  std::vector<Id> ids;
  /// One for each copy that algorithms see. An undirected edge is listed once.
  std::vector<Link> edges;
  bool undirected = false;

  /// The position of `id`, if the graph has it.
  std::optional<std::uint32_t> find(Id id) const;
  /// Every way to follow an edge: an undirected one twice, unless it is a loop. Unless `weighted`, all
  /// weigh 1.
  std::vector<Link> arcs(bool weighted = true) const;
  /// The same, where a directed edge can be followed backwards too, a loop included.
  std::vector<Link> arcs_both_ways(bool weighted = true) const;
};

/// Records rows, and works out serially which graph they leave.
class Ledger {
 public:
  /// The options are those of `GraphOptions`.
  Ledger(bool undirected, bool simple) : undirected_(undirected), simple_(simple) {}

  void record(std::span<const RowSlice> rows);
  /// Its ids borrow their text from the ledger.
  PlainGraph graph();

 private:
  struct Entry {
    std::uint32_t from;
    std::uint32_t to;
    Weight weight;
    /// The number of the row, from 1.
    std::uint64_t row;
    bool removes;
  };

  struct Name {
    OwnedId id;
    bool declared = false;
    /// The last row that removed the vertex, which voids all earlier entries that name it.
    std::uint64_t removed_at = 0;
  };

  std::uint32_t number(Id id);
  /// Reduces the entries to the copies that are alive, by pair and then by weight.
  void settle();

  bool undirected_;
  bool simple_;
  std::deque<Name> names_;
  std::unordered_map<Id, std::uint32_t> numbers_;
  std::vector<Entry> entries_;
  std::uint64_t rows_ = 0;
};

}  // namespace freshet
