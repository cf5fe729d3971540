#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "freshet/base/rows.hpp"
#include "freshet/runtime/bitmap.hpp"
#include "freshet/runtime/placed_array.hpp"

namespace freshet {

class HashedIds;

/// Gives each id a vertex number.
///
/// Numbers come in pages of 64. Where integer ids are dense, 64 consecutive ids take a page whole, which
/// keeps their locality and needs no hashing. All other ids share pages, and are found through a hash table.
class Dictionary {
 public:
  static constexpr Vertex kPageSize = Bitmap::kWordBits;
  /// Vector gathers take signed 32-bit indices.
  static constexpr Vertex kMaxVertices = Vertex{1} << 31;

  Dictionary();
  Dictionary(const Dictionary&) = delete;
  Dictionary& operator=(const Dictionary&) = delete;
  ~Dictionary();

  /// Writes the numbers of each row's ids to `edges`, and appends those that are new to `arrived`.
  void intern(std::span<const RowSlice> rows, std::span<Edge> edges, Buffer<Vertex>& arrived);
  /// Takes `v` out of `alive` and `size`, and says whether it was in. Its id stays readable.
  bool retire(Vertex v);
  /// Frees the numbers of retired vertices. Call it for all of them before the next `intern`.
  void forget(std::span<const Vertex> retired);

  /// The vertex called `id`, or `kNoVertex`.
  Vertex find(Id id) const;

  /// The id of `v`. Its text lasts until `v` is forgotten.
  Id operator[](Vertex v) const {
    const std::uint32_t page = id_page_[v / kPageSize];
    return page != kShared ? Id(std::uint64_t{page} * kPageSize + v % kPageSize) : hashed_id(v);
  }
  bool less(Vertex a, Vertex b) const { return (*this)[a] < (*this)[b]; }
  /// The ids of `vertices`.
  IdColumn column(std::span<const Vertex> vertices) const;
  /// Every vertex, in ascending order of id.
  Buffer<Vertex> sorted() const;

  std::uint64_t size() const { return size_; }
  Vertex bound() const { return bound_; }
  const Bitmap& alive() const { return alive_; }

 private:
  static constexpr std::uint32_t kShared = ~std::uint32_t{0};
  struct Interning;

  Id hashed_id(Vertex v) const;
  Vertex paged(Id id) const;
  Vertex take_page(std::uint32_t id_page);

  /// For each 64 ids, one more than their page's first number, or 0 if they have no page.
  PlacedArray<Vertex> first_vertex_{Placement::kSparse};
  /// For each page, its first id divided by 64, or `kShared`.
  PlacedArray<std::uint32_t> id_page_{Placement::kSparse};
  Bitmap alive_;
  std::unique_ptr<HashedIds> hashed_;
  std::unique_ptr<Interning> interning_;
  Vertex bound_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace freshet
