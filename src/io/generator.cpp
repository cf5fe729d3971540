#include "freshet/io/generator.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/runtime/parallel.hpp"
#include "io/generator_edges.hpp"
#include "io/generator_random.hpp"

namespace freshet {
namespace {

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
  throw Error(fmt::format(cause, std::forward<Arguments>(arguments)...), Error::Kind::kWrongCall);
}

std::string_view name_of(Shape shape) {
  return std::ranges::find(kShapeNames, shape, [](const auto& entry) { return entry.second; })->first;
}

/// Which rows of an update stream delete. It counts in integers, so that no rounding skips a deletion.
class Schedule {
 public:
  explicit Schedule(double share) {
    if (std::isnan(share) || share < 0 || share > 1)
      refuse("--deletions is {}; give a share from 0 to 1", share);
    parts_ = static_cast<std::uint64_t>(std::llround(share * kWhole));
  }

  std::uint64_t deletions_before(std::uint64_t row) const {
    return row / kWhole * parts_ + row % kWhole * parts_ / kWhole;
  }
  std::uint64_t insertions_before(std::uint64_t row) const { return row - deletions_before(row); }
  bool deletes(std::uint64_t row) const { return deletions_before(row + 1) != deletions_before(row); }

 private:
  static constexpr std::uint64_t kWhole = 1'000'000'000;

  std::uint64_t parts_ = 0;
};

void check_memory(std::uint64_t edges) {
  // An edge is held twice while it is put in its place.
  constexpr double kBytesPerEdge = 2 * sizeof(Edge);
  const double needed = static_cast<double>(edges) * kBytesPerEdge;
  const double present =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (present > 0 && needed > present) {
    refuse("making {} edges takes {:.0f} GB of memory, and this machine has {:.0f}; ask for fewer", edges,
           needed / 1e9, present / 1e9);
  }
}

/// Refuses what cannot be made, and returns how many edges the updates need besides the graph's.
std::uint64_t plan_spare_edges(const GeneratorOptions& options, const Schedule& schedule) {
  if (options.vertices > kNoVertex) refuse("--vertices is {}; the limit is {}", options.vertices, kNoVertex);
  const std::uint64_t capacity = generator::edge_capacity(options.shape, options.vertices);
  const auto refuse_size = [&](const std::string& wanted, std::string_view remedy) {
    refuse("a {} graph of {} vertices has at most {} edges, {}; {}", name_of(options.shape), options.vertices,
           capacity, wanted, remedy);
  };
  if (options.edges > capacity) {
    refuse_size(fmt::format("not {}", options.edges), "lower --edges or raise --vertices");
  }
  check_memory(options.edges);
  if (options.updates == 0) return 0;

  // The graph's size follows a straight line to within one edge, so its extremes lie at the stream's ends.
  std::uint64_t growth = 0;
  for (const std::uint64_t row : {std::uint64_t{1}, options.updates - 1, options.updates}) {
    const std::uint64_t inserted = schedule.insertions_before(row);
    const std::uint64_t deleted = schedule.deletions_before(row);
    if (deleted > inserted && deleted - inserted > options.edges) {
      refuse("the updates would delete more edges than there are; lower --updates or --deletions");
    }
    if (inserted > deleted) growth = std::max(growth, inserted - deleted);
  }
  const std::uint64_t room = capacity - options.edges;
  if (growth > room) refuse_size("and the updates would pass that", "lower --updates or raise --deletions");
  // The last free edges are slow to find, so a long stream brings deleted ones back instead.
  const std::uint64_t spare =
      std::max(growth, std::min(schedule.insertions_before(options.updates), room / 2));
  check_memory(options.edges + spare);
  return spare;
}

/// The edges form a ring, of which one stretch is alive: deletions take from its back, and insertions add
/// to its front.
class Generator final : public Source {
 public:
  explicit Generator(const GeneratorOptions& options)
      : options_(options),
        schedule_(options.deletions),
        ring_(generator::distinct_edges(options, plan_spare_edges(options, schedule_))),
        total_(options.updates > 0 ? options.updates : options.edges) {}

  bool can_delete() const override { return options_.updates > 0; }

  void read_weights(WeightUse use) override {
    if (needs_weights(use)) refuse("generated edges have no weights; run without them");
  }

  std::string description() const override {
    return fmt::format("{} {} of a generated {} graph, seed {}", total_, can_delete() ? "updates" : "edges",
                       name_of(options_.shape), options_.seed);
  }

  std::span<const RowSlice> next(std::size_t limit) override {
    const std::size_t count = std::min<std::uint64_t>({limit, total_ - done_, kMaxRows});
    const bool at_random = can_delete() && options_.deletion_order == DeletionOrder::kRandom;
    if (at_random) pick_random_edges(count);
    const std::size_t size = task_size(kLightGrain);
    slices_.resize(divide_up(count, size));
    pieces_.resize(std::max(pieces_.size(), slices_.size()));
    parallel_ranges(count, kLightGrain, [&](std::size_t begin, std::size_t end) {
      Rows& rows = pieces_[begin / size].rows;
      rows.clear();
      for (std::size_t i = begin; i < end; ++i) {
        append(rows, op(done_ + i), at_random ? picked_[i] : ring_[position(done_ + i)]);
      }
      slices_[begin / size] = {&rows, 0, rows.size()};
    });
    done_ += count;
    return slices_;
  }

  /// Rows stand in for bytes.
  ReadProgress progress() const override { return {done_, total_}; }

 private:
  /// A piece for each of 128 threads.
  static constexpr std::size_t kMaxRows = 128 * kLightGrain;

  /// Threads fill neighbouring pieces, which must not share a cache line.
  struct alignas(64) Piece {
    Rows rows;
  };

  Op op(std::uint64_t row) const {
    return can_delete() && schedule_.deletes(row) ? Op::kRemoveEdge : Op::kAddEdge;
  }

  /// Where in the ring the edge of `row` lies.
  std::size_t position(std::uint64_t row) const {
    if (!can_delete()) return row;
    return (schedule_.deletes(row) ? schedule_.deletions_before(row)
                                   : options_.edges + schedule_.insertions_before(row)) %
           ring_.size();
  }

  /// Swaps a random living edge to the back before each deletion. Each swap depends on all earlier ones.
  void pick_random_edges(std::size_t count) {
    picked_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t row = done_ + i;
      const std::size_t place = position(row);
      if (schedule_.deletes(row)) {
        const std::uint64_t alive = options_.edges + row - 2 * schedule_.deletions_before(row);
        const std::uint64_t age = generator::Random(~options_.seed, row).below(alive);
        std::swap(ring_[place], ring_[(place + age) % ring_.size()]);
      }
      picked_[i] = ring_[place];
    }
  }

  void append(Rows& rows, Op operation, Edge edge) const {
    Spelling from;
    Spelling to;
    rows.append(operation, id(edge.from, from), id(edge.to, to), kNoWeight);
  }

  /// "user-" and up to 16 hexadecimal digits.
  using Spelling = std::array<char, 21>;

  Id id(Vertex v, Spelling& spelling) const {
    if (options_.ids == IdStyle::kDense) return v;
    const std::uint64_t number = generator::scramble(v + std::uint64_t{1});
    if (options_.ids == IdStyle::kSparse) return number;
    return Id::known_text(
        {spelling.data(), fmt::format_to(spelling.data(), FMT_COMPILE("user-{:x}"), number)});
  }

  GeneratorOptions options_;
  Schedule schedule_;
  Buffer<Edge> ring_;
  std::uint64_t total_;
  std::uint64_t done_ = 0;
  Buffer<Edge> picked_;
  std::vector<Piece> pieces_;
  std::vector<RowSlice> slices_;
};

/// Generated ids are never negative, and need no quoting.
void append_id(Id id, char terminator, std::string& text) {
  if (id.is_text()) {
    text += id.text();
  } else {
    const fmt::format_int digits(id.word());
    text.append(digits.data(), digits.size());
  }
  text += terminator;
}

/// Returns the lines of `slice`, in the memory of `text`.
std::string format_rows(const RowSlice& slice, bool with_operations, std::string text) {
  text.clear();
  for (std::size_t row = slice.begin; row < slice.end; ++row) {
    if (with_operations) text += slice.rows->op(row) == Op::kAddEdge ? "+\t" : "-\t";
    append_id(slice.rows->sources[row], '\t', text);
    append_id(slice.rows->targets[row], '\n', text);
  }
  return text;
}

}  // namespace

std::unique_ptr<Source> open_generator(const GeneratorOptions& options) {
  return std::make_unique<Generator>(options);
}

void write_generated(const GeneratorOptions& options, Output& output) {
  constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();
  Generator source(options);
  std::vector<std::string> texts;
  for (auto slices = source.next(kAll); !slices.empty(); slices = source.next(kAll)) {
    texts.resize(slices.size());
    run_tasks(slices.size(), [&](std::size_t i) {
      texts[i] = format_rows(slices[i], source.can_delete(), std::move(texts[i]));
    });
    for (const std::string& text : texts) output.write(text);
  }
}

}  // namespace freshet
