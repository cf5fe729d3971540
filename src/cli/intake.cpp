#include "cli/intake.hpp"

#include <algorithm>

#include "cli/values.hpp"
#include "freshet/stream/transforms.hpp"

namespace freshet::cli {

void check_timing(const RunOptions& options) {
  const WindowOptions& window = options.window;
  const auto refuse_if = [](bool wrong, const std::string& cause) {
    if (wrong) throw wrong_call(cause);
  };
  refuse_if(window.by_time() && window.last != 0, "--window and --last each make a window; give one of them");
  refuse_if(!window.by_time() && window.slide != Duration(),
            "--slide moves a window; add --window, as in --window 7d");
  refuse_if(window.by_time() && (options.batch || options.interval),
            std::string("--window makes a batch of each slide; drop ") +
                (options.batch ? "--batch" : "--interval") + ", and shorten --slide for more batches");
  refuse_if(options.lateness && !options.windowed(),
            "--lateness is how long a window waits; add --window or --last");
  refuse_if(options.read.time_unit && !options.windowed(),
            "only a window reads times; add --window, or drop --time-unit");
  refuse_if(options.out_every && (options.out.empty() || options.out == "-"),
            "--out-every replaces a file; add --out FILE");
  refuse_if(options.follow && options.inputs.empty(), "--follow keeps reading the last input; name one");
  const auto endless =
      std::ranges::find_if(options.inputs, [](const std::string& path) { return is_kafka(path); });
  refuse_if((endless != options.inputs.end() && endless + 1 != options.inputs.end()) ||
                is_kafka(options.base) || is_kafka(options.vertices),
            "a Kafka topic never ends, so it must be the last input");
}

/// Puts the time since the clock was last read to one account on the way in, and to another on the way out.
class Intake::Meter final : public Relay {
 public:
  Meter(Intake& intake, bool at_end, Operator& next) : Relay(next), intake_(intake), at_end_(at_end) {}

  void push(std::span<const RowSlice> rows) override {
    around([&] { next().push(rows); });
  }
  void cut(const Cut& cut) override {
    if (at_end_) ++intake_.cuts_;
    around([&] { next().cut(cut); });
  }
  std::optional<Moment> idle() override {
    std::optional<Moment> again;
    around([&] { again = next().idle(); });
    return again;
  }
  void finish() override {
    around([&] { next().finish(); });
  }

 private:
  void around(FunctionRef<void()> step) {
    (at_end_ ? intake_.times_.operators_ms : intake_.times_.read_ms) += intake_.clock_.lap_ms();
    step();
    const double inside = intake_.clock_.lap_ms();
    if (!at_end_) intake_.times_.operators_ms += inside;
  }

  Intake& intake_;
  bool at_end_;
};

/// Takes the rows that make no batches of their own size, and never expire.
class Intake::Lasting final : public Relay {
 public:
  Lasting(Intake& intake, Operator& next) : Relay(next), intake_(intake) {}

  void push(std::span<const RowSlice> rows) override {
    if (!intake_.window_) return next().push(rows);
    ignored_ += intake_.window_->push_lasting(rows, intake_.inputs_.can_delete());
  }
  void cut(const Cut& /*cut*/) override { next().cut({.ignored = ignored_}); }

 private:
  Intake& intake_;
  std::uint64_t ignored_ = 0;
};

Intake::Intake(const RunOptions& options, Inputs& inputs, Reporter report, Operator& end)
    : options_(options),
      inputs_(inputs),
      report_(std::move(report)),
      last_(&own(std::make_unique<Meter>(*this, true, end))) {
  lasting_ = &metered(floored(own(std::make_unique<Lasting>(*this, *last_))));
  Operator* next = last_;
  // Results can be read, or improved, only while no rows are staged.
  if (has_live_input(options) && (options.out_every || options.deadline)) next = &own(make_holder(*next));
  if (options.windowed()) next = &window_.emplace(options.window, inputs.undirected(), report_, *next);
  // Rows that are too light still tell the time.
  in_order_ = &floored(own(std::make_unique<Batcher>(options.batch, *next)));
}

Operator& Intake::floored(Operator& next) {
  return options_.min_weight ? own(make_weight_floor(*options_.min_weight, next)) : next;
}

Operator& Intake::metered(Operator& next) { return own(std::make_unique<Meter>(*this, false, next)); }

/// The files before the first live input are sorted as one. From there on, rows get the lateness.
void Intake::order_by_time() {
  const bool live = inputs_.source().is_live();
  const TimeOrderOptions for_live =
      live_time_order(options_.lateness.value_or(Duration()),
                      std::max(options_.window.length, options_.window.slide), report_);
  if (first_ == nullptr) {
    if (inputs_.source().has_times()) {
      order_.emplace(live ? for_live : whole_time_order(inputs_.paths_before_live(), inputs_.read_options()),
                     *in_order_);
    }
    first_ = &metered(order_ ? *order_ : *in_order_);
  } else if (order_ && live && !live_) {
    order_->change(for_live);
  }
  live_ = live_ || live;
  if (order_ && !inputs_.source().has_times())
    throw Error(inputs_.path(), 0,
                "it has no times, unlike the inputs before it; name its column with --columns time=NAME");
}

void Intake::read() {
  if (const std::unique_ptr<Source> vertices = inputs_.source().take_vertices()) feed(*vertices, *lasting_);
  if (inputs_.role() != Inputs::Role::kUpdates) {
    feed(inputs_.source(), *lasting_);
    // Declared vertices join the first batch.
    if (inputs_.role() == Inputs::Role::kBase) lasting_->cut({});
    return;
  }
  order_by_time();
  const std::uint64_t before = cuts_;
  std::optional<Duration> interval = options_.interval;
  if (!interval) interval = usual_interval(inputs_.path(), inputs_.read_options());
  if (!interval && options_.out_every && inputs_.source().is_live()) interval = kUsualInterval;
  feed(inputs_.source(), *first_, interval);
  // A batch that one input leaves short is filled from the next, and so is one of rows that are being sorted.
  if (options_.batch || order_ || options_.window.by_time()) return;
  first_->cut({});
  if (cuts_ == before) last_->cut({});
}

void Intake::finish() { (first_ != nullptr ? first_ : last_)->finish(); }

}  // namespace freshet::cli
