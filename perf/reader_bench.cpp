// Rows a second from text in the page cache to columns, for each kind of row, and from tables to text.

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <random>

#include "freshet/io/sink.hpp"
#include "freshet/io/source.hpp"
#include "freshet/runtime/runtime.hpp"

namespace freshet {
namespace {

constexpr std::size_t kRows = 4'000'000;
constexpr std::uint64_t kVertices = 5'000'000;
constexpr std::size_t kAllRows = ~std::size_t{0};

using MakeRow = std::string (*)(std::uint64_t from, std::uint64_t to);

std::uint64_t scattered(std::uint64_t id) { return id * 0x9E3779B97F4A7C15; }

std::string dense(std::uint64_t u, std::uint64_t v) { return fmt::format("{}\t{}\n", u, v); }
std::string crlf(std::uint64_t u, std::uint64_t v) { return fmt::format("{},{}\r\n", u, v); }
std::string sparse(std::uint64_t u, std::uint64_t v) { return dense(scattered(u), scattered(v)); }
std::string negative(std::uint64_t u, std::uint64_t v) {
  return fmt::format("{} {}\n", static_cast<std::int64_t>(scattered(u)),
                     static_cast<std::int64_t>(scattered(v)));
}
std::string text(std::uint64_t u, std::uint64_t v) { return fmt::format("user{}\tuser{}\n", u, v); }
std::string quoted(std::uint64_t u, std::uint64_t v) { return fmt::format("\"user{}\",\"user{}\"\n", u, v); }
std::string updates(std::uint64_t u, std::uint64_t v) { return (u % 2 == 0 ? "+\t" : "-\t") + dense(u, v); }
std::string further(std::uint64_t u, std::uint64_t v) {
  return fmt::format("{} {} {}.5 {}\n", u, v, u % 100, 1'700'000'000 + v);
}

class RowFile {
 public:
  explicit RowFile(MakeRow make_row) {
    std::mt19937_64 random(1);
    Output output(path, Output::Mode::kWhole);
    for (std::size_t i = 0; i < kRows; ++i)
      output.write(make_row(random() % kVertices, random() % kVertices));
    output.close();
  }
  RowFile(const RowFile&) = delete;
  RowFile& operator=(const RowFile&) = delete;
  ~RowFile() { ::unlink(path.c_str()); }

  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("freshet-bench-{}", ::getpid());
};

void read(benchmark::State& state, MakeRow make_row, WeightUse use = WeightUse::kIgnored,
          std::size_t limit = kAllRows) {
  configure_runtime({.threads = static_cast<unsigned>(state.range(0))});
  const RowFile file(make_row);
  for ([[maybe_unused]] auto iteration : state) {
    const std::unique_ptr<Source> source = open_source(file.path);
    source->read_weights(use);
    while (!source->next(limit).empty()) {
    }
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(kRows));
  state.SetBytesProcessed(state.iterations() *
                          static_cast<std::int64_t>(std::filesystem::file_size(file.path)));
}

void write(benchmark::State& state) {
  configure_runtime({.threads = static_cast<unsigned>(state.range(0))});
  std::mt19937_64 random(1);
  IdColumn vertices;
  RealColumn ranks;
  for (std::uint64_t v = 0; v < kVertices; ++v) {
    vertices.push_back(v);
    ranks.push_back(std::uniform_real_distribution(0.0, 2.0 / kVertices)(random));
  }
  const Table table{{{"vertex", vertices}, {"component", vertices}, {"pagerank", ranks}}};
  for ([[maybe_unused]] auto iteration : state) {
    const std::unique_ptr<Sink> sink = open_sink("/dev/null", Output::Mode::kWhole);
    sink->write(table);
    sink->close();
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(kVertices));
}

/// On one thread, and on all.
void on_threads(benchmark::internal::Benchmark* run) {
  run->ArgName("threads")->Arg(1)->Arg(0)->UseRealTime()->Unit(benchmark::kMillisecond)->Iterations(5);
}

BENCHMARK_CAPTURE(read, dense, dense)->Apply(on_threads);
BENCHMARK_CAPTURE(read, crlf, crlf)->Apply(on_threads);
BENCHMARK_CAPTURE(read, sparse, sparse)->Apply(on_threads);
BENCHMARK_CAPTURE(read, negative, negative)->Apply(on_threads);
BENCHMARK_CAPTURE(read, text, text)->Apply(on_threads);
BENCHMARK_CAPTURE(read, quoted, quoted)->Apply(on_threads);
BENCHMARK_CAPTURE(read, updates, updates, WeightUse::kKept)->Apply(on_threads);
BENCHMARK_CAPTURE(read, unused_columns, further)->Apply(on_threads);
BENCHMARK_CAPTURE(read, weights, further, WeightUse::kNonNegative)->Apply(on_threads);
BENCHMARK_CAPTURE(read, row_by_row, dense, WeightUse::kIgnored, 1)->Apply(on_threads);
BENCHMARK(write)->Apply(on_threads);

}  // namespace
}  // namespace freshet
