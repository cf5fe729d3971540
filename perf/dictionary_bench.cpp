// Turning the social graph's ids into vertex numbers.

#include "freshet/base/stopwatch.hpp"
#include "workload.hpp"

namespace freshet::bench {
namespace {

/// The argument says whether the dictionary has seen all the ids before.
void intern(benchmark::State& state, IdStyle style) {
  constexpr std::size_t kBatchRows = 500'000;
  GeneratorOptions options = workload(Shape::kSocial);
  options.ids = style;
  Dictionary dictionary;
  Buffer<Edge> edges;
  Buffer<Vertex> arrived;
  const auto pass = [&] {
    double milliseconds = 0;
    for_each_batch(options, kBatchRows, [&](std::span<const RowSlice> rows) {
      std::size_t count = 0;
      for (const RowSlice& slice : rows) count += slice.size();
      edges.resize(count);
      arrived.clear();
      const Stopwatch watch;
      dictionary.intern(rows, edges, arrived);
      milliseconds += watch.elapsed_ms();
    });
    return milliseconds;
  };
  if (state.range(0) != 0) pass();
  while (state.KeepRunning()) report(state, pass(), options.edges);
}

void new_and_known(benchmark::internal::Benchmark* benchmark) {
  self_timed(benchmark->ArgName("known")->Arg(0)->Arg(1));
}

BENCHMARK_CAPTURE(intern, dense, IdStyle::kDense)->Apply(new_and_known);
BENCHMARK_CAPTURE(intern, sparse, IdStyle::kSparse)->Apply(new_and_known);
BENCHMARK_CAPTURE(intern, text, IdStyle::kText)->Apply(new_and_known);

}  // namespace
}  // namespace freshet::bench
