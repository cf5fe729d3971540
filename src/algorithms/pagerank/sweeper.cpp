#include "algorithms/pagerank/sweeper.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>
#include <vector>
#include "freshet/base/stopwatch.hpp"

namespace freshet::pagerank {
namespace {

double knob(const char* name, double value) { return getenv(name) ? atof(getenv(name)) : value; }

/// The steps are known only for the past, so the forecast of the residual keeps this margin.
constexpr double kForecastMargin = 0.9;

}  // namespace

void Sweeper::reduce(double goal, double threshold, Buffer<Vertex>& large) {
  if (system_.weighted) return reduce(weighted_shares_, goal, threshold, large);
  reduce(plain_shares_, goal, threshold, large);
}

template <class Share>
void Sweeper::iterate(Pass<Share>& pass, double goal) {
  using Kind = typename Pass<Share>::Kind;
  const double damping = system_.damping;
  bool balancing = true;
  const auto run = [&](Kind kind) {
    pass.kind = kind;
    Stopwatch w;
    const PassTotals totals = sum_vertex_ranges(
        system_.graph.vertex_bound(), [&](Vertex begin, Vertex end) { return run_pass(pass, begin, end); });
    // The slowest error is in the total mass. Scaling the teleport so that the residuals sum to zero removes
    // it.
    const double kept = (1 - damping) * totals.correction + damping * totals.dangling_correction;
    const double shift = (kept - system_.totals.residual) / system_.teleport_total;
    if (balancing && shift > -1) pass.teleport_shift = shift;
    if (knob("TRACE", 0))
      fprintf(stderr, "  pass %d %.1f ms step %.3g (%.3g) shift %.3g\n", int(kind), w.elapsed_ms(),
              totals.step_size,
              totals.step_size / ((1 - damping) * (system_.totals.mass + totals.correction)), shift);
    return totals;
  };

  PassTotals last = run(Kind::kStart);
  double rate = first_rate_;
  for (unsigned sweep = 0, since_jump = 0;; ++sweep) {
    const double allowed = kForecastMargin * goal * (1 - damping) * (system_.totals.mass + last.correction);
    const double noise = 4 * std::numeric_limits<Share>::epsilon() * last.correction_size;
    if (last.step_size * rate <= std::max(allowed, noise)) return;
    const PassTotals next = run(Kind::kSweep);
    rate = next.step_size / last.step_size;
    if (sweep == 0) first_rate_ = std::min(rate, 1.0);
    const double cosine = next.step_overlap / std::sqrt(next.step_square * last.step_square);
    const double ratio = next.step_overlap / last.step_square;
    if (knob("TRACE", 0)) fprintf(stderr, "     rate %.3f cos %.3f ratio %.3f\n", rate, cosine, ratio);
    last = next;
    if (++since_jump < 2) {
      rate = std::min(rate, damping);
      continue;
    }
    if (sweep > 3 && rate > (1 + damping) / 2) {
      if (!std::exchange(balancing, false) && rate >= 1) return;
    }
    if (balancing && cosine > knob("COS", 0.9) && ratio > knob("RATIO", 0.5) && ratio < 1 &&
        next.step_size * rate > allowed) {
      pass.stride = std::min(ratio, damping) / (1 - std::min(ratio, damping));
      last.correction = run(Kind::kExtrapolate).correction;
      since_jump = 0;
      rate = 1;
    }
  }
}

template <class Share>
void Sweeper::reduce(PlacedArray<Share>& shares, double goal, double threshold, Buffer<Vertex>& large) {
  const Vertex bound = system_.graph.vertex_bound();
  shares.grow(bound);
  steps_.grow(bound);
  Pass<Share> pass{system_, shares.data(), steps_.data()};
  iterate(pass, goal);

  const bool swept = pass.kind != Pass<Share>::Kind::kStart;
  pass.kind = Pass<Share>::Kind::kCommit;
  Stopwatch w;
  std::vector<Totals> parts(divide_up(bound, kRangeSize));
  collect_vertex_ranges(bound, large, [&](Vertex begin, Vertex end, Buffer<Vertex>& found) {
    run_pass(pass, begin, end);
    Totals totals;
    for (Vertex v = begin; v < end; ++v) {
      totals += {system_.mass[v], system_.residual[v], std::abs(system_.residual[v])};
      if (std::abs(system_.residual[v]) > threshold) found.push_back(v);
    }
    parts[begin / kRangeSize] = totals;
  });
  const Totals before = std::exchange(system_.totals, {});
  for (const Totals& part : parts) system_.totals += part;
  system_.totals.turnover = before.turnover / (1 + pass.teleport_shift) + system_.totals.mass;
  if (!swept) first_rate_ = std::min(system_.totals.residual_size / before.residual_size, 1.0);
  if (knob("TRACE", 0))
    fprintf(stderr, "  commit %.1f ms bound %.3g large %zu\n", w.elapsed_ms(), system_.error_bound(),
            large.size());
}

}  // namespace freshet::pagerank
