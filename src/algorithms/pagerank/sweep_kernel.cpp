// A sweep works on tiles of 64 vertices in three steps, none of which branches on a vertex's degree: gather
// the shares for all cells of the tile in one stream, add up each vertex's runs under a mask, and update the
// tile. A loop for each vertex would mispredict its end, and lose the cache misses that were in flight.

#include "algorithms/pagerank/sweep_kernel.hpp"

#include <array>
#include <type_traits>

#include "freshet/runtime/atomics.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/pagerank/sweep_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace freshet::pagerank::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr Vertex kTile = Bitmap::kWordBits;
using TileValues = std::array<double, kTile>;

/// Writes the share that each of `count` cells stands for to `out`, and up to `Run::kPadding` more.
template <class Share>
HWY_INLINE void gather(const Share* shares, const Vertex* cells, const Weight* weights, std::size_t count,
                       Share* HWY_RESTRICT out) {
#ifdef HWGATHER
  if constexpr (std::is_same_v<Share, float>) {
    const hn::CappedTag<float, Run::kPadding> tag;
    const hn::RebindToSigned<decltype(tag)> index;
    for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
      hn::StoreU(
          hn::GatherIndex(tag, shares, hn::LoadU(index, reinterpret_cast<const std::int32_t*>(cells + i))),
          tag, out + i);
    }
    return;
  }
#endif
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = load_relaxed(shares[cells[i]]);
    if constexpr (std::is_same_v<Share, double>) out[i] *= weights[i];
  }
}

template <class Tag, class Share>
HWY_INLINE hn::Vec<Tag> load_as(Tag tag, const Share* values) {
  if constexpr (std::is_same_v<hn::TFromD<Tag>, Share>) {
    return hn::LoadU(tag, values);
  } else {
    return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<Share, Tag>(), values));
  }
}

/// Adds `size` values to the lanes of `sum`, in strides of `kStride` whose surplus is masked off.
template <std::size_t kStride, class Tag, class Share>
HWY_INLINE hn::Vec<Tag> add_run(Tag tag, hn::Vec<Tag> sum, const Share* values, std::size_t size) {
  using Sum = hn::TFromD<Tag>;
  const std::size_t stride = HWY_MAX(kStride, hn::Lanes(tag));
  for (; size > stride; size -= stride, values += stride) {
    for (std::size_t i = 0; i < stride; i += hn::Lanes(tag)) sum = hn::Add(sum, load_as(tag, values + i));
  }
  const hn::RebindToSigned<Tag> index;
  const auto limit = hn::Set(index, static_cast<hwy::MakeSigned<Sum>>(size));
  for (std::size_t i = 0; i < stride; i += hn::Lanes(tag)) {
    const auto inside = hn::RebindMask(tag, hn::Lt(hn::Iota(index, i), limit));
    sum = hn::Add(sum, hn::IfThenElseZero(inside, load_as(tag, values + i)));
  }
  return sum;
}

/// Adds up the shares of each vertex's in-neighbours, in the precision of `Sum`.
template <class Share, class Sum>
class Puller {
 public:
  Puller(const Adjacency& in, const Share* shares) : in_(in), shares_(shares) {}

  /// Tiles come in order, beginning with the first of a block.
  void pull(Vertex first, TileValues& sums) {
    const Adjacency::Block& block = in_.block_of(first);
    const Adjacency::Header* headers = in_.headers() + first;
    if (first % kBlockSize == 0) {
      fetch(block, block.log_start, block.log_end, log_);
      next_hub_ = 0;
    }
    const std::uint32_t start = headers[0].csr;
    fetch(block, start, headers[kTile - 1].csr + headers[kTile - 1].csr_size, csr_);
    const bool logged = block.log_end > block.log_start;
    for (Vertex i = 0; i < kTile; ++i) {
      const Adjacency::Header header = headers[i];
      auto sum = add_run<kCsrStride>(Tag(), hn::Zero(Tag()), &csr_[header.csr - start], header.csr_size);
      if (logged)
        sum = add_run<1>(Tag(), sum, &log_[header.log_size == 0 ? 0 : header.log - block.log_start],
                         header.log_size);
      sums[i] = hn::GetLane(hn::SumOfLanes(Tag(), sum));
    }
    for (; next_hub_ < block.hubs.size() && block.hubs[next_hub_].vertex() < first + kTile; ++next_hub_) {
      sums[block.hubs[next_hub_].vertex() - first] = pull_hub(block.hubs[next_hub_]);
    }
  }

 private:
  using Tag = hn::CappedTag<Sum, Run::kPadding>;
  /// Most vertices have fewer in-edges than this, so that the loop over a run seldom repeats.
  static constexpr std::size_t kCsrStride = 24;

  void fetch(const Vertex* cells, const Weight* weights, std::size_t count, Buffer<Share>& out) const {
    if (out.size() < count + kCsrStride) out.resize(2 * (count + kCsrStride), 0);
    gather(shares_, cells, weights, count, out.data());
  }
  void fetch(const Adjacency::Block& block, std::uint32_t begin, std::uint32_t end,
             Buffer<Share>& out) const {
    fetch(block.cells.data() + begin, std::is_same_v<Share, double> ? block.weights.data() + begin : nullptr,
          end - begin, out);
  }

  double pull_hub(const Hub& hub) {
    double total = 0;
    for (std::size_t i = 0; i < hub.run_count(); ++i) {
      const Run run = hub.run(i);
      fetch(run.neighbours.data(), run.weights, run.size(), csr_);
      total += hn::GetLane(
          hn::SumOfLanes(Tag(), add_run<kCsrStride>(Tag(), hn::Zero(Tag()), csr_.data(), run.size())));
    }
    return total;
  }

  const Adjacency& in_;
  const Share* shares_;
  Buffer<Share> csr_;
  Buffer<Share> log_;
  std::size_t next_hub_ = 0;
};

template <class Tag, class Share>
HWY_INLINE void store_as(hn::Vec<Tag> values, Tag tag, Share* out) {
  if constexpr (std::is_same_v<hn::TFromD<Tag>, Share>) {
    hn::StoreU(values, tag, out);
  } else {
    hn::StoreU(hn::DemoteTo(hn::Rebind<Share, Tag>(), values), hn::Rebind<Share, Tag>(), out);
  }
}

template <class Share, typename Pass<Share>::Kind kKind>
PassTotals run_kind(const Pass<Share>& pass, Vertex begin, Vertex end) {
  using Kind = typename Pass<Share>::Kind;
  System& system = pass.system;
  const hn::CappedTag<double, 8> tag;
  const auto zero = hn::Zero(tag);
  const auto one = hn::Set(tag, 1);
  const auto damping = hn::Set(tag, system.damping);
  const auto shift = hn::Set(tag, pass.teleport_shift);
  const auto rescale = hn::Set(tag, 1 / (1 + pass.teleport_shift));
  auto total = zero, size = zero, dangling = zero, step_size = zero, step_square = zero,
       step_overlap = zero;  // NOLINT(readability-isolate-declaration)

  Puller<Share, std::conditional_t<kKind == Kind::kCommit, double, Share>> puller(system.graph.in(),
                                                                                  pass.shares);
  TileValues pulled{};
  std::array<Share, kTile> shares;
  for (Vertex first = begin; first < end; first += kTile) {
    if constexpr (kKind == Kind::kSweep || kKind == Kind::kCommit) puller.pull(first, pulled);
    const std::uint64_t alive = system.graph.alive().word(first);
    for (Vertex i = 0; i < kTile; i += hn::Lanes(tag)) {
      const Vertex v = first + i;
      const std::array<std::uint8_t, 8> alive_bits{static_cast<std::uint8_t>(alive >> i)};
      const auto teleport = system.seeded ? hn::LoadU(tag, &system.seed_weight[v])
                                          : hn::IfThenElseZero(hn::LoadMaskBits(tag, alive_bits.data()), one);
      const auto out_weight = hn::LoadU(tag, &system.out_weight[v]);
      const auto dangles = hn::Eq(out_weight, zero);
      const auto divisor = hn::IfThenElse(dangles, one, out_weight);
      const auto before = kKind == Kind::kStart ? zero : hn::Mul(load_as(tag, pass.shares + v), divisor);
      const auto after = kKind == Kind::kExtrapolate
                             ? hn::MulAdd(hn::Set(tag, pass.stride), load_as(tag, pass.steps + v), before)
                             : hn::MulAdd(damping, hn::LoadU(tag, &pulled[i]),
                                          hn::MulAdd(shift, teleport, hn::LoadU(tag, &system.residual[v])));
      const auto step = hn::Sub(after, before);
      if constexpr (kKind == Kind::kCommit) {
        hn::StoreU(hn::Mul(hn::Add(hn::LoadU(tag, &system.mass[v]), before), rescale), tag, &system.mass[v]);
        hn::StoreU(hn::Mul(step, rescale), tag, &system.residual[v]);
        continue;
      }
      total = hn::Add(total, after);
      size = hn::Add(size, hn::Abs(after));
      dangling = hn::Add(dangling, hn::IfThenElseZero(dangles, after));
      step_size = hn::Add(step_size, hn::Abs(step));
      step_square = hn::MulAdd(step, step, step_square);
      step_overlap = hn::MulAdd(step, load_as(tag, pass.steps + v), step_overlap);
      store_as(step, tag, pass.steps + v);
      store_as(hn::Div(after, divisor), tag, &shares[i]);
    }
    // Other threads gather these meanwhile. Either value will do for them.
    if constexpr (kKind != Kind::kCommit) {
#pragma GCC unroll 8
      for (Vertex i = 0; i < kTile; ++i) store_relaxed(pass.shares[first + i], shares[i]);
    }
  }
  const auto sum = [&](hn::Vec<decltype(tag)> lanes)
                       HWY_ATTR { return hn::GetLane(hn::SumOfLanes(tag, lanes)); };
  return {sum(total), sum(size), sum(dangling), sum(step_size), sum(step_square), sum(step_overlap)};
}

template <class Share>
PassTotals run_any(const Pass<Share>& pass, Vertex begin, Vertex end) {
  using Kind = typename Pass<Share>::Kind;
  switch (pass.kind) {
    case Kind::kStart:
      return run_kind<Share, Kind::kStart>(pass, begin, end);
    case Kind::kSweep:
      return run_kind<Share, Kind::kSweep>(pass, begin, end);
    case Kind::kExtrapolate:
      return run_kind<Share, Kind::kExtrapolate>(pass, begin, end);
    default:
      return run_kind<Share, Kind::kCommit>(pass, begin, end);
  }
}

PassTotals run_plain(const Pass<float>& pass, Vertex begin, Vertex end) { return run_any(pass, begin, end); }
PassTotals run_weighted(const Pass<double>& pass, Vertex begin, Vertex end) {
  return run_any(pass, begin, end);
}

}  // namespace freshet::pagerank::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace freshet::pagerank {

HWY_EXPORT(run_plain);
HWY_EXPORT(run_weighted);

PassTotals run_pass(const Pass<float>& pass, Vertex begin, Vertex end) {
  return HWY_DYNAMIC_DISPATCH(run_plain)(pass, begin, end);
}
PassTotals run_pass(const Pass<double>& pass, Vertex begin, Vertex end) {
  return HWY_DYNAMIC_DISPATCH(run_weighted)(pass, begin, end);
}

}  // namespace freshet::pagerank
#endif
