#pragma once

// The graphs and batches that the benchmarks share. Making them is never timed.

#include <benchmark/benchmark.h>

#include <cstddef>

#include "freshet/base/function_ref.hpp"
#include "freshet/engine/algorithm.hpp"
#include "freshet/graph/graph.hpp"
#include "freshet/io/generator.hpp"

namespace freshet::bench {

/// The standard social, web or road graph, times `FRESHET_BENCH_SCALE`, which is 0.1 unless it is set.
GeneratorOptions workload(Shape shape);

/// Calls `take` on the rows of `options`, `batch` of them at a time.
void for_each_batch(const GeneratorOptions& options, std::size_t batch,
                    FunctionRef<void(std::span<const RowSlice>)> take);

/// Puts the edges of `options` into `graph` as one batch, and returns the milliseconds that the graph took.
double load(const GeneratorOptions& options, Graph& graph);

/// Sets up a benchmark that runs once and calls `report`.
void self_timed(benchmark::internal::Benchmark* benchmark);

/// Sets up a benchmark for `mixed_batches`, with each size of batch.
void batch_sizes(benchmark::internal::Benchmark* benchmark);

/// Applies to `graph`, which holds `options`, batches of `state.range(0)` rows: half add new edges, and
/// half delete the oldest. Reports the median time of `algorithm`, or if that is null of the graph.
void mixed_batches(benchmark::State& state, GeneratorOptions options, Graph& graph, Algorithm* algorithm);

/// Reports `milliseconds` as the time of the current iteration, in which `rows` were handled.
void report(benchmark::State& state, double milliseconds, std::size_t rows);

}  // namespace freshet::bench
