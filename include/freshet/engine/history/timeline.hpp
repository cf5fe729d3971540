#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <utility>
#include <vector>

#include "freshet/runtime/atomics.hpp"
#include "freshet/runtime/placed_array.hpp"
#include "freshet/runtime/placed_heap.hpp"

namespace freshet::history {

/// A value for each vertex in each of a sequence of layers.
///
/// A layer is either flat, an array placed by vertex, or pruned: it then holds only the values that differ
/// from the layer before, so a vertex that has settled takes no room. Before the first layer, all is `T{}`.
template <class T>
class Timeline {
 public:
  std::size_t size() const { return layers_.size(); }
  std::size_t last() const { return layers_.size() - 1; }
  bool is_flat(std::size_t i) const { return layers_[i].is_flat(); }
  std::size_t bytes() const {
    std::size_t total = 0;
    for (const Layer& layer : layers_) total += (layer.is_flat() ? bound_ : layer.entries()) * sizeof(T);
    return total;
  }

  const T& get(std::size_t i, Vertex v) const {
    for (++i; i-- > 0;) {
      if (const T* found = layers_[i].find(v)) return *found;
    }
    return blank_;
  }
  void prefetch(std::size_t i, Vertex v) const {
    for (++i; i-- > 0;) {
      if (is_flat(i)) return prefetch_whole(layers_[i].flat[v]);
      freshet::prefetch(layers_[i].tile(v));
    }
  }
  /// The second miss of a pruned layer, which `set` may also have in the next.
  void prefetch_again(std::size_t i, Vertex v) const {
    for (i = std::min(i + 2, size()); i-- > 0 && !is_flat(i);) {
      if (const Tile* tile = layers_[i].tile(v)) freshet::prefetch(tile->values.data());
    }
  }

  /// Changes layer `i` alone. One thread at a time may change a block, and none may read it meanwhile.
  void set(std::size_t i, Vertex v, const T& value) {
    if (i < last() && !is_flat(i + 1)) {
      const T later = get(i + 1, v);
      put(layers_[i + 1], v, later, value);
    }
    is_flat(i) ? void(layers_[i].flat[v] = value) : put(layers_[i], v, value, get(i - 1, v));
  }
  /// The same for all layers.
  void fill(Vertex v, const T& value) {
    for (std::size_t i = 0; i < size(); ++i)
      is_flat(i) ? void(layers_[i].flat[v] = value) : put(layers_[i], v, value, i == 0 ? blank_ : value);
  }

  /// Also moves the pruned values of vertices whose home has changed.
  [[gnu::noinline]] void grow(Vertex bound) {
    if (heaps_->follow(bound)) follow_homes();
    if (bound <= bound_) return;
    for (Layer& layer : layers_) {
      if (!layer.is_flat()) {
        layer.blocks.resize(divide_up(bound, kBlockSize));
        continue;
      }
      layer.flat.grow(bound);
      parallel_for(bound - bound_, kLightGrain, [&](std::size_t i) { layer.flat[bound_ + i] = blank_; });
    }
    bound_ = bound;
  }

  /// Appends a layer that equals the last.
  [[gnu::noinline]] void push_copy() { layers_.emplace_back().blocks.resize(divide_up(bound_, kBlockSize)); }
  /// Appends a flat layer, which the caller must write all over.
  T* push_flat() { return (layers_.emplace_back().flat = take_array()).data(); }
  /// Removes the layers `[begin, end)`. The one after them must be flat.
  [[gnu::noinline]] void erase(std::size_t begin, std::size_t end) {
    if (begin >= end) return;
    for (std::size_t i = begin; i < end; ++i) recycle(layers_[i]);
    layers_.erase(layers_.begin() + begin, layers_.begin() + end);
  }
  /// Frees the arrays that were kept for reuse, but for one.
  [[gnu::noinline]] void shrink() {
    if (spares_.size() > 1) spares_.erase(spares_.begin() + 1, spares_.end());
  }

  const T* flatten(std::size_t i) {
    if (is_flat(i)) return layers_[i].flat.data();
    PlacedArray<T> flat = take_array();
    for_vertex_ranges(bound_, [&](Vertex begin, Vertex end) {
      for (Vertex v = begin; v < end; ++v) flat[v] = get(i, v);
    });
    layers_[i] = {};
    return (layers_[i].flat = std::move(flat)).data();
  }
  /// Flattens a layer in which most vertices have come to differ.
  void unprune_if_full(std::size_t i) {
    if (!is_flat(i) && layers_[i].entries() > bound_ / 2) flatten(i);
  }
  /// Whether layer `i` is pruned, or a sample says that most vertices have the value of the layer before.
  [[gnu::noinline]] bool is_settling(std::size_t i) const {
    std::uint64_t unsettled = 0;
    for (std::uint64_t sample = 0; sample < kSamples && is_flat(i) && bound_ != 0; ++sample)
      unsettled += differs(i, static_cast<Vertex>(sample * 0x9e3779b1U % bound_)) ? 1 : 0;
    return unsettled <= kSamples / 8;
  }
  void prune_if_settled(std::size_t i) {
    if (!is_flat(i) || !is_settling(i)) return;
    Layer pruned;
    pruned.blocks.resize(divide_up(bound_, kBlockSize));
    for_vertex_ranges(bound_, [&](Vertex begin, Vertex end) {
      for (Vertex v = begin; v < end; ++v) {
        if (differs(i, v)) put(pruned, v, layers_[i].flat[v], get(i - 1, v));
      }
    });
    recycle(layers_[i]);
    layers_[i] = std::move(pruned);
  }

  /// Appends the vertices whose value in layer `i` is not that of the layer before.
  void list_differences(std::size_t i, Buffer<Vertex>& out) const {
    if (!is_flat(i) && layers_[i].entries() == 0) return;
    collect_vertex_ranges(bound_, out, [&](Vertex begin, Vertex end, Buffer<Vertex>& found) {
      for (Vertex first = begin; first < end; first += kTile) {
        for (std::uint64_t bits = layers_[i].held(first); bits != 0; bits &= bits - 1) {
          if (differs(i, first + std::countr_zero(bits))) found.push_back(first + std::countr_zero(bits));
        }
      }
    });
  }

 private:
  static constexpr Vertex kTile = 64;
  static constexpr std::uint64_t kSamples = 256;

  /// The values that a pruned layer holds for 64 vertices, in their order.
  struct Tile {
    std::uint64_t held = 0;
    std::pmr::vector<T> values;

    bool holds(Vertex v) const { return (held >> v % kTile & 1) != 0; }
    std::size_t position(Vertex v) const {
      return std::popcount(held & ((std::uint64_t{1} << v % kTile) - 1));
    }
  };
  using Block = std::array<Tile, kBlockSize / kTile>;
  struct Release {
    std::pmr::memory_resource* heap;
    void operator()(Block* block) const { std::pmr::polymorphic_allocator<>(heap).delete_object(block); }
  };
  using OwnedBlock = std::unique_ptr<Block, Release>;

  struct Layer {
    /// Threads count apart.
    struct alignas(64) Count {
      std::ptrdiff_t entries = 0;
    };

    PlacedArray<T> flat;
    std::vector<OwnedBlock> blocks;
    std::array<Count, 16> counts;

    bool is_flat() const { return flat.size() != 0; }
    std::size_t entries() const {
      std::ptrdiff_t total = 0;
      for (const Count& count : counts) total += count.entries;
      return static_cast<std::size_t>(total);
    }
    Tile* tile(Vertex v) const {
      return blocks[v / kBlockSize] ? &(*blocks[v / kBlockSize])[v % kBlockSize / kTile] : nullptr;
    }
    std::uint64_t held(Vertex v) const { return is_flat() ? ~std::uint64_t{0} : tile(v) ? tile(v)->held : 0; }
    const T* find(Vertex v) const {
      if (is_flat()) return &flat[v];
      const Tile* home = tile(v);
      return home != nullptr && home->holds(v) ? &home->values[home->position(v)] : nullptr;
    }
  };

  /// The general allocator is quicker with small pieces, and will do where there is one node.
  std::pmr::memory_resource* heap_of(Vertex v) {
    return heaps_->homes().nodes() == 1 ? std::pmr::new_delete_resource() : &(*heaps_)(v);
  }
  OwnedBlock make_block(Vertex v) {
    std::pmr::memory_resource* heap = heap_of(v);
    OwnedBlock block(std::pmr::polymorphic_allocator<>(heap).new_object<Block>(), {heap});
    for (Tile& tile : *block) {
      std::destroy_at(&tile.values);
      std::construct_at(&tile.values, heap);
    }
    return block;
  }

  void follow_homes() {
    for_vertex_ranges(bound_, [&](Vertex begin, Vertex end) {
      for (Layer& layer : layers_) {
        for (Vertex first = begin; first < end && !layer.is_flat(); first += kBlockSize) {
          OwnedBlock& block = layer.blocks[first / kBlockSize];
          if (!block || block.get_deleter().heap == heap_of(first)) continue;
          OwnedBlock moved = make_block(first);
          *moved = *block;  // a copy keeps its own heap
          block = std::move(moved);
        }
      }
    });
  }

  /// Makes a pruned layer give `value`, where the layer before gives `inherited`.
  void put(Layer& layer, Vertex v, const T& value, const T& inherited) {
    const bool needed = !(value == inherited);
    if (layer.tile(v) == nullptr && !needed) return;
    if (layer.tile(v) == nullptr) layer.blocks[v / kBlockSize] = make_block(v);
    Tile& tile = *layer.tile(v);
    const auto place = tile.values.begin() + static_cast<std::ptrdiff_t>(tile.position(v));
    if (needed && tile.holds(v)) *place = value;
    if (needed == tile.holds(v)) return;
    needed ? tile.values.insert(place, value) : tile.values.erase(place);
    tile.held ^= std::uint64_t{1} << v % kTile;
    add_relaxed(layer.counts[v / kBlockSize % layer.counts.size()].entries, needed ? 1 : -1);
  }

  bool differs(std::size_t i, Vertex v) const { return !(get(i, v) == get(i - 1, v)); }

  /// Fresh memory is slow to touch, so arrays are used again.
  [[gnu::noinline]] PlacedArray<T> take_array() {
    PlacedArray<T> array;
    if (!spares_.empty()) {
      array = std::move(spares_.back());
      spares_.pop_back();
    }
    array.grow_for_use(std::max<Vertex>(bound_, 1));
    return array;
  }
  void recycle(Layer& layer) {
    if (layer.is_flat()) spares_.push_back(std::move(layer.flat));
  }

  std::unique_ptr<HomeHeaps> heaps_ = std::make_unique<HomeHeaps>();
  std::vector<Layer> layers_;
  std::vector<PlacedArray<T>> spares_;
  Vertex bound_ = 0;
  T blank_{};
};

}  // namespace freshet::history
