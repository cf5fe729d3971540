#include "freshet/stream/time_order.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "freshet/base/error.hpp"
#include "freshet/runtime/groups.hpp"
#include "stream/backlog.hpp"
#include "stream/row_pieces.hpp"

namespace freshet {
namespace {

/// Rows that go back in time less often than this are kept as they come, and sorted only on their way out.
constexpr std::size_t kRowsPerDescent = 256;
/// A row that is still waiting at the end counts, unless it is more than this many leaps ahead.
constexpr int kLeapsAtTheEnd = 8;

std::span<const Time> times_of(RowSlice slice) {
  return std::span(slice.rows->times).subspan(slice.begin, slice.size());
}

std::size_t count_descents(std::span<const RowSlice> rows) {
  std::size_t descents = 0;
  Time before = Time::min();
  for (const RowSlice& slice : rows) {
    for (const Time time : times_of(slice)) descents += time < std::exchange(before, time) ? 1 : 0;
  }
  return descents;
}

}  // namespace

class TimeOrder::State {
 public:
  explicit State(Operator& next) : next_(next) {}

  void change(TimeOrderOptions options) {
    if (options.lateness < Duration())
      throw Error("the lateness is negative; give 0 or more", Error::Kind::kWrongCall);
    options.lateness = std::min(options.lateness, 2 * kLongestDuration);
    options_ = std::move(options);
    catch_up();
  }

  /// What becomes of a row depends on those before it alone, and not on how the rows were cut into pushes.
  void push(std::span<const RowSlice> rows) {
    for (const RowSlice& slice : rows) {
      if (slice.rows->times.size() != slice.rows->size())
        throw Error("a window by time needs rows with times; give each one with Rows::at",
                    Error::Kind::kWrongCall);
      std::size_t begin = slice.begin;
      for (std::size_t row = begin; row < slice.end; ++row) {
        const Time time = slice.rows->times[row];
        move_clock(time);
        const bool overdue =
            options_.lateness == Duration() ? time <= clock_ : time < clock_ - options_.lateness;
        if (overdue == alike_overdue_) continue;
        if (begin < row) alike_.push_back({slice.rows, std::exchange(begin, row), row});
        take_alike();
        if ((alike_overdue_ = overdue)) catch_up();
      }
      if (begin < slice.end) alike_.push_back({slice.rows, begin, slice.end});
    }
    take_alike();
    alike_overdue_ = false;
    catch_up();
  }

  void finish() {
    // Nothing speaks against a leap by the very last row.
    clock_ = std::max(clock_, leap_.value_or(clock_));
    const Duration longest = options_.longest_leap.value_or(4 * kLongestDuration);
    while (!waiting_.empty() && (waiting_.earliest() - clock_) / kLeapsAtTheEnd <= longest)
      release(clock_ = std::max(clock_, waiting_.earliest()));
    if (waiting_.empty()) return;
    const Time earliest = waiting_.earliest();
    const std::size_t count = count_rows(waiting_.take(Time::max()));
    if (!options_.report) return;
    options_.report(
        fmt::format("left out {} whose time, {}{}, is far ahead of all others, which end at {}; fix the time",
                    count == 1 ? "1 row" : fmt::format("{} rows", count), to_string(earliest),
                    count == 1 ? "" : " or later", to_string(clock_)));
  }

 private:
  static constexpr Time kUnset{-3 * kLongestDuration};

  void move_clock(Time time) {
    if (time > Time(kLongestDuration) || time < Time(-kLongestDuration))
      throw Error("a row's time is over 31,000 years from 1970; fix it");
    const Duration longest = options_.longest_leap.value_or(4 * kLongestDuration);
    if (leap_ && time > clock_ + longest) {  // two leaps in a row vouch for the shorter
      clock_ = std::min(*leap_, time);
      if (*leap_ <= clock_ + longest) clock_ = *leap_;
    }
    leap_.reset();
    time > clock_ + longest ? void(leap_ = time) : void(clock_ = std::max(clock_, time));
  }

  void take_alike() {
    if (alike_.empty()) return;
    const auto keep = [&](std::span<const RowSlice> some) { waiting_.add(some, Backlog::Due::kAtItsTime); };
    if (alike_overdue_) {
      next_.push(alike_);
    } else {
      count_descents(alike_) * kRowsPerDescent <= count_rows(alike_) ? keep(alike_) : in_order(alike_, keep);
    }
    alike_.clear();
  }

  void catch_up() {
    if (clock_ == kUnset) return;
    release(clock_ - options_.lateness);
    next_.reach(clock_ - options_.lateness);
  }

  void release(Time last) {
    const std::span<const RowSlice> due = waiting_.take(last + Duration(1));
    if (due.empty()) return;
    const auto pass_on = [&](std::span<const RowSlice> some) { next_.push(some); };
    count_descents(due) == 0 ? pass_on(due) : in_order(due, pass_on);
  }

  /// Hands `rows` to `take` sorted, some at a time.
  void in_order(std::span<const RowSlice> rows, FunctionRef<void(std::span<const RowSlice>)> take) {
    struct Key {
      Time time;
      std::uint32_t slice;
      std::uint32_t row;
      auto operator<=>(const Key&) const = default;
    };
    const std::vector<std::size_t> starts = row_starts(rows);
    Buffer<Key> keys(starts.back());
    parallel_for(rows.size(), keys.size() > kLightGrain ? 1 : rows.size(), [&](std::size_t i) {
      for (std::uint32_t row = 0; row < rows[i].size(); ++row)
        keys[starts[i] + row] = {times_of(rows[i])[row], static_cast<std::uint32_t>(i), row};
    });
    parallel_sort(keys);
    for (std::size_t first = 0; first < keys.size(); first += kRowsPerPush) {
      take(sorted_.build(std::min(kRowsPerPush, keys.size() - first),
                         [&](std::size_t begin, std::size_t end, Rows& out) {
                           for (const Key& key : std::span(keys).subspan(first + begin, end - begin)) {
                             const std::size_t row = rows[key.slice].begin + key.row;
                             out.append({rows[key.slice].rows, row, row + 1});
                           }
                         }));
    }
  }

  TimeOrderOptions options_;
  Operator& next_;
  /// The latest time that is believed, and the last row's if that is not.
  Time clock_ = kUnset;
  std::optional<Time> leap_;
  /// The latest rows, which all go on at once or all wait.
  std::vector<RowSlice> alike_;
  bool alike_overdue_ = false;
  Backlog waiting_;
  RowPieces sorted_;
};

TimeOrder::TimeOrder(TimeOrderOptions options, Operator& next)
    : Relay(next), state_(std::make_unique<State>(next)) {
  change(std::move(options));
}

TimeOrder::~TimeOrder() = default;

void TimeOrder::change(TimeOrderOptions options) { state_->change(std::move(options)); }
void TimeOrder::push(std::span<const RowSlice> rows) { state_->push(rows); }

void TimeOrder::finish() {
  state_->finish();
  next().finish();
}

TimeOrderOptions live_time_order(Duration lateness, Duration window, Reporter report) {
  return {lateness,
          window == Duration() ? std::nullopt : std::optional(window + std::min(lateness, kLongestDuration)),
          std::move(report)};
}

TimeOrderOptions whole_time_order(std::span<const std::string> paths, const ReadOptions& options) {
  if (!std::ranges::all_of(paths, [&](const std::string& path) { return can_reopen(path, options); }))
    return {.lateness = Duration::max()};
  ReadOptions silent = options;
  if (silent.skip) silent.skip = [](const Error&) {};
  Time latest(-kLongestDuration);
  Duration lateness{};
  try {
    for (const std::string& path : paths) {
      const std::unique_ptr<Source> source = open_source(path, silent);
      source->take_vertices();
      for (std::span<const RowSlice> rows; !(rows = source->next(kRowsPerPush)).empty();) {
        for (const RowSlice& slice : rows) {
          for (const Time time : times_of(slice)) {
            latest = std::max(latest, time);
            lateness = std::max(lateness, latest - time);
          }
        }
      }
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the run meets it again, after the rows before it
  }
  return {.lateness = lateness};
}

}  // namespace freshet
