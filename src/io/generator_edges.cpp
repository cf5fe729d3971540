// Edges are drawn in rounds until enough are distinct. Each is held as a key, its scrambled bits, so that
// one sort both brings duplicates together and shuffles the edges.

#include "io/generator_edges.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "freshet/runtime/groups.hpp"
#include "io/generator_random.hpp"

namespace freshet::generator {
namespace {

using Key = std::uint64_t;

std::uint64_t lattice_side(std::uint64_t vertices) {
  return std::max<std::uint64_t>(static_cast<std::uint64_t>(std::sqrt(static_cast<double>(vertices))), 1);
}

/// Makes the draws of every shape. A draw may give loops and ends out of range, which the caller drops.
class Shapes {
 public:
  Shapes(std::uint64_t vertices, std::uint64_t seed)
      : vertices_(vertices), side_(lattice_side(vertices)), by_rank_(vertices, seed) {}

  template <class Add>
  void draw(Shape shape, Random random, const Add& add) const {
    switch (shape) {
      case Shape::kSocial:
        return social(random, add);
      case Shape::kWeb:
        return web(random, add);
      case Shape::kRmat:
        return rmat(random, add);
      case Shape::kRoad:
        return road(random, add);
      case Shape::kSparse:
        const std::uint64_t from = random.below(vertices_);
        return add(from, random.below(vertices_));
    }
  }

 private:
  /// Degree falls as a power of rank. This one gives LiveJournal's largest degree at LiveJournal's size.
  std::uint64_t popular(Random& random) const {
    constexpr double kSkew = 1.9;
    return by_rank_(
        static_cast<std::uint64_t>(std::pow(random.unit(), kSkew) * static_cast<double>(vertices_)));
  }

  template <class Add>
  void social(Random& random, const Add& add) const {
    // A local link's length is log-uniform below 2 to this power.
    constexpr double kLocalBits = 12;
    constexpr double kReturned = 0.6;
    const std::uint64_t person = popular(random);
    const std::uint64_t contact =
        random.chance(0.5) ? popular(random)
                           : person + static_cast<std::uint64_t>(std::exp2(kLocalBits * random.unit()));
    add(person, contact);
    if (random.chance(kReturned)) add(contact, person);
  }

  template <class Add>
  void web(Random& random, const Add& add) const {
    constexpr std::uint64_t kSitePages = 64;
    constexpr double kOutward = 0.02;
    const std::uint64_t page = random.below(vertices_);
    if (random.chance(kOutward)) return add(page, popular(random));
    // Squaring favours a site's first pages.
    const double depth = random.unit();
    add(page, page - page % kSitePages + static_cast<std::uint64_t>(depth * depth * kSitePages));
  }

  template <class Add>
  void rmat(Random& random, const Add& add) const {
    // Running sums of the quadrants' shares: 0.57, 0.19, 0.19 and 0.05.
    constexpr double kTopLeft = 0.57;
    constexpr double kTop = 0.76;
    constexpr double kAllButBottomRight = 0.95;
    std::uint64_t row = 0;
    std::uint64_t column = 0;
    for (std::uint64_t bit = 1; bit < vertices_; bit *= 2) {
      const double point = random.unit();
      const bool bottom = point >= kTop;
      row += bottom ? bit : 0;
      column += point >= (bottom ? kAllButBottomRight : kTopLeft) ? bit : 0;
    }
    if (row < vertices_ && column < vertices_) add(by_rank_(row), by_rank_(column));
  }

  template <class Add>
  void road(Random& random, const Add& add) const {
    const std::uint64_t crossing = random.below(vertices_);
    if (random.chance(0.5)) return add(crossing, crossing + side_);
    if ((crossing + 1) % side_ != 0) add(crossing, crossing + 1);
  }

  std::uint64_t vertices_;
  std::uint64_t side_;
  Permutation by_rank_;
};

/// A growing set of random edges.
class EdgeSet {
 public:
  /// `expected` only sizes the buckets.
  EdgeSet(const GeneratorOptions& options, std::uint64_t expected)
      : shape_(options.shape),
        vertices_(options.vertices),
        seed_(options.seed),
        salt_(scramble(options.seed)),
        shapes_(options.vertices, options.seed),
        buckets_(std::clamp<std::uint64_t>(expected / kLightGrain, 1, kMaxBuckets)) {}

  void grow_to(std::uint64_t wanted) {
    while (size_ < wanted) {
      // A little more than the last round's yield predicts, so that few rounds are needed.
      const double needed = 1.02 * static_cast<double>(wanted - size_) / yield_;
      const std::uint64_t limit = std::max<std::uint64_t>(wanted / 8, kLightGrain);
      const std::uint64_t draws = std::clamp(static_cast<std::uint64_t>(needed), kMinDraws, limit);
      yield_ = static_cast<double>(draw_round(draws) + 1) / static_cast<double>(draws);
      // A skewed shape would take for ever to find its least likely edges. A road's are all equally likely.
      if (yield_ < kExhaustedYield && shape_ != Shape::kRoad) shape_ = Shape::kSparse;
    }
  }

  /// The `count` smallest keys that are not among the ascending keys `taken`.
  Buffer<Key> smallest(std::uint64_t count, std::span<const Key> taken) const {
    std::vector<Buffer<Key>> free(taken.empty() ? 0 : buckets_.size());
    run_tasks(free.size(), [&](std::size_t i) {
      const Buffer<Key>& bucket = buckets_[i];
      if (bucket.empty()) return;
      std::set_difference(bucket.begin(), bucket.end(), std::ranges::lower_bound(taken, bucket.front()),
                          taken.end(), std::back_inserter(free[i]));
    });
    const std::vector<Buffer<Key>>& parts = taken.empty() ? buckets_ : free;
    Buffer<Key> keys;
    append_parts(parts.size(), keys, [&](std::size_t i) -> const Buffer<Key>& { return parts[i]; });
    keys.resize(count);
    return keys;
  }

  Edge edge(Key key) const {
    const std::uint64_t bits = unscramble(key) ^ salt_;
    return {static_cast<Vertex>(bits >> 32), static_cast<Vertex>(bits)};
  }

  void release() {
    buckets_.clear();
    drawn_ = Buffer<Key>();
    split_ = {};
  }

 private:
  /// A counting sort into more groups than this outruns the cache.
  static constexpr std::uint64_t kMaxBuckets = 4096;
  /// Enough to measure a yield.
  static constexpr std::uint64_t kMinDraws = 256;
  static constexpr double kExhaustedYield = 1.0 / 16;

  /// Returns how many edges were new.
  std::uint64_t draw_round(std::uint64_t draws) {
    drawn_.clear();
    parallel_collect(draws, kLightGrain, drawn_, [&](std::size_t begin, std::size_t end, Buffer<Key>& found) {
      const auto add = [&](std::uint64_t from, std::uint64_t to) {
        if (from != to && from < vertices_ && to < vertices_)
          found.push_back(scramble((from << 32 | to) ^ salt_));
      };
      for (std::size_t i = begin; i < end; ++i) shapes_.draw(shape_, Random(seed_, draws_ + i), add);
    });
    draws_ += draws;

    split_.assign(
        drawn_.size(), buckets_.size(), [&](std::size_t i) { return drawn_[i]; },
        [&](std::size_t i) { return (drawn_[i] >> 32) * buckets_.size() >> 32; });
    const std::uint64_t before = size_;
    size_ = parallel_sum(buckets_.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
      merge(split_[i], buckets_[i]);
      return buckets_[i].size();
    });
    return size_ - before;
  }

  static void merge(std::span<Key> fresh, Buffer<Key>& bucket) {
    std::ranges::sort(fresh);
    Buffer<Key> merged(bucket.size() + fresh.size());
    merged.erase(std::set_union(bucket.begin(), bucket.end(), fresh.begin(),
                                std::unique(fresh.begin(), fresh.end()), merged.begin()),
                 merged.end());
    bucket.swap(merged);
  }

  Shape shape_;
  std::uint64_t vertices_;
  std::uint64_t seed_;
  std::uint64_t salt_;
  Shapes shapes_;
  /// Distinct keys, ascending within and across buckets.
  std::vector<Buffer<Key>> buckets_;
  std::uint64_t size_ = 0;
  std::uint64_t draws_ = 0;
  /// New edges for each draw of the last round. No draw gives more than two.
  double yield_ = 2;
  Buffer<Key> drawn_;
  Groups<Key> split_;
};

}  // namespace

std::uint64_t edge_capacity(Shape shape, std::uint64_t vertices) {
  if (vertices < 2) return 0;
  if (shape != Shape::kRoad) return vertices * (vertices - 1);
  const std::uint64_t side = lattice_side(vertices);
  const std::uint64_t southward = vertices - side;
  const std::uint64_t eastward = vertices - divide_up(vertices, side);
  return southward + eastward;
}

Buffer<Edge> distinct_edges(const GeneratorOptions& options, std::uint64_t spare) {
  EdgeSet set(options, options.edges + spare);
  set.grow_to(options.edges);
  const Buffer<Key> graph = set.smallest(options.edges, {});
  set.grow_to(options.edges + spare);
  const Buffer<Key> others = spare == 0 ? Buffer<Key>() : set.smallest(spare, graph);
  set.release();

  Buffer<Edge> edges(graph.size() + others.size());
  parallel_for(edges.size(), kLightGrain, [&](std::size_t i) {
    edges[i] = set.edge(i < graph.size() ? graph[i] : others[i - graph.size()]);
  });
  return edges;
}

}  // namespace freshet::generator
