#include "stream/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "freshet/runtime/groups.hpp"

namespace freshet {
namespace {

/// The vertices that are ranked side by side before the best so far are thinned out: 256 tasks.
constexpr std::size_t kWaveSize = std::size_t{256} * kRangeSize;

}  // namespace

Buffer<Vertex> highest(const Graph& graph, std::size_t count, RankKeys keys) {
  if (count == 0) return {};
  const auto before = [&](const Ranked& a, const Ranked& b) {
    return a.key != b.key ? a.key > b.key : graph.ids().less(a.vertex, b.vertex);
  };
  // Leaves the worst that is kept at the back.
  const auto keep_best = [&](Buffer<Ranked>& items) {
    if (items.size() <= count) return false;
    std::nth_element(items.data(), items.data() + count - 1, items.data() + items.size(), before);
    items.resize(count);
    return true;
  };

  Buffer<Ranked> best;
  std::optional<Ranked> cutoff;
  for (std::size_t wave = 0; wave < graph.vertex_bound(); wave += kWaveSize) {
    const std::size_t words = std::min(kWaveSize, graph.vertex_bound() - wave) / Bitmap::kWordBits;
    const auto first_of = [&](std::size_t word) {
      return static_cast<Vertex>(wave + word * Bitmap::kWordBits);
    };
    const auto rank_range = [&](std::size_t begin, std::size_t end, Buffer<Ranked>& found) {
      Buffer<Vertex> vertices;
      graph.alive().for_each(first_of(begin), first_of(end), [&](Vertex v) { vertices.push_back(v); });
      Buffer<Ranked> ranked;
      keys(vertices, ranked);
      for (Ranked& item : ranked) {
        if (std::isnan(item.key)) item.key = -std::numeric_limits<double>::infinity();
      }
      if (cutoff) std::erase_if(ranked, [&](const Ranked& item) { return before(*cutoff, item); });
      keep_best(ranked);
      found.insert(found.end(), ranked.begin(), ranked.end());
    };
    parallel_collect(words, kRangeSize / Bitmap::kWordBits, best, rank_range);
    if (best.size() / 2 >= count && keep_best(best)) cutoff = best.back();
  }
  parallel_sort(best, before);
  Buffer<Vertex> vertices(std::min(count, best.size()));
  parallel_for(vertices.size(), kLightGrain, [&](std::size_t i) { vertices[i] = best[i].vertex; });
  return vertices;
}

}  // namespace freshet
