#include "freshet/graph/run.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "graph/run.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freshet::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The first position from `begin` that holds `wanted`, or `end`.
std::size_t find_cell(const Vertex* cells, std::size_t begin, std::size_t end, Vertex wanted) {
  const hn::CappedTag<Vertex, Run::kPadding> tag;
  const auto needle = hn::Set(tag, wanted);
  for (std::size_t i = begin; i < end; i += hn::Lanes(tag)) {
    const std::intptr_t lane = hn::FindFirstTrue(tag, hn::Eq(hn::LoadU(tag, cells + i), needle));
    if (lane >= 0) return std::min(end, i + static_cast<std::size_t>(lane));
  }
  return end;
}

}  // namespace freshet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freshet {

HWY_EXPORT(find_cell);

std::size_t Run::find(Vertex neighbour, Weight wanted) const {
  const auto next = [&](std::size_t from) {
    return HWY_DYNAMIC_DISPATCH(find_cell)(neighbours.data(), from, size(), neighbour);
  };
  const bool any_weight = std::isnan(wanted);
  if (weights == nullptr) return any_weight || wanted == 1 ? next(0) : size();
  std::size_t best = size();
  for (std::size_t i = next(0); i < size(); i = next(i + 1)) {
    if (weights[i] == wanted) return i;
    if (any_weight && (best == size() || weights[i] < weights[best])) best = i;
  }
  return best;
}

}  // namespace freshet
#endif
