#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "freshet/base/function_ref.hpp"
#include "freshet/base/rows.hpp"
#include "freshet/runtime/bitmap.hpp"

namespace freshet {

class HashedIds;
class IdPages;

/// Gives each id a vertex number.
///
/// Numbers come in pages of 64. Where integer ids are dense, 64 consecutive ids take a page whole, which
/// keeps their locality and needs no hashing. All other ids share pages, and are found through a hash table.
class Dictionary {
 public:
  Dictionary();
  Dictionary(const Dictionary&) = delete;
  Dictionary& operator=(const Dictionary&) = delete;
  ~Dictionary();

  /// Writes the numbers of each row's ids to `edges`, and appends those that are new to `arrived`.
  void intern(std::span<const RowSlice> rows, std::span<Edge> edges, Buffer<Vertex>& arrived);
  /// Takes `v` out of `alive` and `size`, and says whether it was in. Its id stays readable. Threads may
  /// call this at once.
  bool retire(Vertex v);
  /// Frees the numbers of retired vertices. Call it for all of them before the next `intern`.
  void forget(std::span<const Vertex> retired);

  /// Gives `order[i]` the number `i` and forgets all others. Sets `arrived` to the new numbers.
  void renumber(std::span<const Vertex> order, Buffer<Vertex>& arrived);

  /// The vertex called `id`, or else that of `id.resolved()`, or else `kNoVertex`.
  Vertex find(Id id) const;

  /// The id of `v`. Its text lasts until `v` is forgotten.
  Id operator[](Vertex v) const;
  /// Whether the id of `a` sorts before that of `b`.
  bool less(Vertex a, Vertex b) const;
  /// The ids of `vertices`.
  IdColumn column(std::span<const Vertex> vertices) const;
  /// Calls `visit(i, id)` for each of `vertices` in turn, with many cache misses in flight.
  void for_each_id(std::span<const Vertex> vertices, FunctionRef<void(std::size_t, Id)> visit) const;
  /// Puts `vertices` in ascending order of id.
  void sort(std::span<Vertex> vertices) const;
  /// Every vertex, in ascending order of id.
  Buffer<Vertex> sorted() const;

  std::uint64_t size() const { return size_; }
  Vertex bound() const { return bound_; }
  const Bitmap& alive() const { return alive_; }

 private:
  class Interning;

  /// Covers the pages that have been opened.
  void follow_pages();

  std::unique_ptr<IdPages> pages_;
  std::unique_ptr<HashedIds> hashed_;
  std::unique_ptr<Interning> interning_;
  Bitmap alive_;
  Vertex bound_ = 0;
  std::uint64_t size_ = 0;
  /// Pages would give numbers by id, which `renumber` has ended.
  bool opens_pages_ = true;
};

}  // namespace freshet
