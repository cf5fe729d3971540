#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "freshet/graph/dictionary.hpp"
#include "freshet/runtime/groups.hpp"
#include "graph/slices.hpp"

namespace freshet {

/// Turns a batch's ids into vertices. First all threads look them up; then the few that nothing knows get
/// pages or places in the hash table. Numbers do not depend on the thread count.
class Dictionary::Interning {
 public:
  explicit Interning(Dictionary& dictionary) : dictionary_(dictionary) {}

  void run(std::span<const RowSlice> rows, std::span<Edge> edges, Buffer<Vertex>& arrived);

 private:
  /// One end of one row.
  struct Mention {
    std::uint32_t task;
    std::uint16_t row;
    bool is_target;
  };

  struct Proposal {
    Id id;
    std::uint64_t hash;
    std::uint32_t mention;
  };

  /// What is left to do for the rows of one task.
  struct alignas(64) Findings {
    /// Numbers on pages that are not in use yet, once for each mention.
    Buffer<Vertex> fresh;
    Buffer<Mention> unknown;
  };

  Id id(Mention mention) const;
  Vertex& vertex(Mention mention) const;

  void look_up(std::uint32_t task, bool targets);
  void open_pages();
  void admit_fresh(Buffer<Vertex>& arrived);
  void number_by_hash(std::span<const Mention> mentions, Buffer<Vertex>& arrived);

  Dictionary& dictionary_;
  TaskSlices slices_;
  std::span<Edge> edges_;
  std::vector<Findings> findings_;
  Buffer<Vertex> fresh_;
  Groups<Vertex> by_owner_;
  std::vector<std::span<Vertex>> admitted_;
  Buffer<Mention> unknown_;
  Buffer<std::uint64_t> hashes_;
  Groups<Proposal> by_shard_;
};

}  // namespace freshet
