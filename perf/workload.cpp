#include "workload.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/base/stopwatch.hpp"

namespace freshet::bench {
namespace {

double scale() {
  const char* text = std::getenv("FRESHET_BENCH_SCALE");  // NOLINT(concurrency-mt-unsafe)
  const double value = text == nullptr ? 0.1 : std::strtod(text, nullptr);
  if (value >= 0.001 && value <= 100) return value;
  throw Error("FRESHET_BENCH_SCALE must be a number from 0.001 to 100");
}

}  // namespace

GeneratorOptions workload(Shape shape) {
  const auto sized = [&](double vertices, double edges) {
    return GeneratorOptions{.shape = shape,
                            .vertices = static_cast<std::uint64_t>(vertices * scale()),
                            .edges = static_cast<std::uint64_t>(edges * scale())};
  };
  if (shape == Shape::kWeb) return sized(4e6, 48e6);
  if (shape == Shape::kRoad) return sized(4e6, 5.6e6);
  // The size of the LiveJournal graph.
  return sized(4'847'571, 68'993'773);
}

void for_each_batch(const GeneratorOptions& options, std::size_t batch,
                    FunctionRef<void(std::span<const RowSlice>)> take) {
  const auto source = open_generator(options);
  for (auto rows = source->next(batch); !rows.empty(); rows = source->next(batch)) take(rows);
}

double load(const GeneratorOptions& options, Graph& graph) {
  double milliseconds = 0;
  for_each_batch(options, options.edges, [&](std::span<const RowSlice> rows) {
    const Stopwatch watch;
    graph.stage(rows);
    milliseconds += watch.elapsed_ms();
  });
  const Stopwatch watch;
  graph.commit();
  return milliseconds + watch.elapsed_ms();
}

void self_timed(benchmark::internal::Benchmark* benchmark) {
  benchmark->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);
}

void batch_sizes(benchmark::internal::Benchmark* benchmark) {
  self_timed(benchmark);
  benchmark->Unit(benchmark::kMicrosecond)->ArgName("rows")->Arg(1)->Arg(1000)->Arg(100'000)->Arg(500'000);
}

void mixed_batches(benchmark::State& state, GeneratorOptions options, Graph& graph, Algorithm* algorithm) {
  const auto size = static_cast<std::size_t>(state.range(0));
  // Enough batches for a steady median, and for the mean to include folds and recomputations.
  options.updates = size * std::clamp<std::size_t>(100'000 / size, 20, 10'000);
  std::vector<double> times;
  while (state.KeepRunning()) {
    for_each_batch(options, size, [&](std::span<const RowSlice> rows) {
      Stopwatch watch;
      graph.stage(rows);
      const Delta& delta = graph.commit();
      if (algorithm != nullptr) {
        watch.lap_ms();
        algorithm->update(delta);
      }
      times.push_back(watch.elapsed_ms());
    });
    std::ranges::sort(times);
    report(state, times[times.size() / 2], size);
  }
  state.counters["mean_us"] =
      1000 * std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
  state.counters["max_us"] = 1000 * times.back();
}

void report(benchmark::State& state, double milliseconds, std::size_t rows) {
  state.SetIterationTime(milliseconds / 1000);
  state.counters["rows"] = {static_cast<double>(rows), benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace freshet::bench
