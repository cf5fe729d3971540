#include "freshet/stream/operator.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <utility>

#include "freshet/base/error.hpp"
#include "stream/backlog.hpp"
#include "stream/row_pieces.hpp"

namespace freshet {

Batcher::Batcher(std::optional<std::uint64_t> size, Operator& next)
    : Relay(next), size_(size.value_or(std::numeric_limits<std::uint64_t>::max())) {
  if (size_ == 0) throw Error("a batch needs at least one row; give a larger size", Error::Kind::kWrongCall);
}

void Batcher::push(std::span<const RowSlice> rows) {
  part_.clear();
  for (RowSlice slice : rows) {
    while (slice.size() != 0) {
      const std::size_t count = std::min<std::uint64_t>(slice.size(), size_ - filled_);
      part_.push_back({slice.rows, slice.begin, slice.begin + count});
      slice.begin += count;
      if ((filled_ += count) < size_) continue;
      next().push(part_);
      part_.clear();
      cut({});
    }
  }
  if (!part_.empty()) next().push(part_);
}

void Batcher::cut(const Cut& cut) {
  if (std::exchange(filled_, 0) != 0) next().cut(cut);
}

void Batcher::finish() {
  cut({});
  next().finish();
}

std::unique_ptr<Operator> make_holder(Operator& next) {
  class Holder final : public Relay {
   public:
    using Relay::Relay;
    void push(std::span<const RowSlice> rows) override { held_.add(rows, Backlog::Due::kAtItsNumber); }
    void cut(const Cut& cut) override {
      if (!held_.empty()) next().push(held_.take(Time::max()));
      next().cut(cut);
    }

   private:
    Backlog held_;
  };
  return std::make_unique<Holder>(next);
}

bool can_reopen(const std::string& path, const ReadOptions& options) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  return path != "-" && !options.follow && !is_kafka(path) && !std::filesystem::is_other(status);
}

std::optional<Duration> usual_interval(const std::string& path, const ReadOptions& options) {
  return options.follow || is_kafka(path) ? std::optional(kUsualInterval) : std::nullopt;
}

void feed(Source& source, Operator& first, std::optional<Duration> interval) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  constexpr Moment kNever = Moment::max();
  // When the rows that wait get their cut.
  Moment due = kNever;
  for (;;) {
    for (std::optional<Moment> wake = start; wake || due != kNever;) {
      if (due != kNever && Clock::now() >= due) {
        first.cut({});
        due = kNever;
        wake = start;
      }
      if (source.wait_until(std::min(wake.value_or(kNever), due))) break;
      if (wake && Clock::now() >= *wake) wake = first.idle();
    }
    const std::span<const RowSlice> piece = source.next(kRowsPerPush);
    if (piece.empty()) return;
    if (interval && due == kNever) due = start + ((Clock::now() - start) / *interval + 1) * *interval;
    first.push(piece);
  }
}

}  // namespace freshet
