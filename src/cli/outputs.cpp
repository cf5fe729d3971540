#include "cli/outputs.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <utility>

#include "cli/paths.hpp"
#include "cli/report.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"
#include "freshet/base/error.hpp"

namespace freshet::cli {
namespace {

bool is_summarised(const std::string& table) { return table == "-" && is_terminal(table); }

void make_folder(const std::string& path) {
  std::error_code fault;
  std::filesystem::create_directories(path, fault);
  if (fault) throw Error(path, 0, "cannot make this folder: " + fault.message());
  // Opening the first snapshot shows that the folder can be written. Unclosed, it leaves no trace.
  const Output probe(snapshot_path(path, 1), Output::Mode::kWhole);
}

/// Appends milliseconds, to the nanosecond. Integers are several times quicker to format than reals.
void append_ms(fmt::memory_buffer& line, std::string_view name, double ms) {
  const auto nanoseconds = static_cast<std::uint64_t>(std::llround(ms * 1e6));
  fmt::format_to(fmt::appender(line), FMT_COMPILE("\"{}\":{}.{:06}"), name, nanoseconds / 1000000,
                 nanoseconds % 1000000);
}

/// Unix time, with a fraction only if there is one.
std::string seconds_text(Time time) {
  const std::int64_t size = std::abs(time.time_since_epoch().count());
  const std::string whole = fmt::format("{}{}", time < Time() ? "-" : "", size / 1000000);
  return size % 1000000 == 0 ? whole : fmt::format("{}.{:06}", whole, size % 1000000);
}

void append_algorithm(fmt::memory_buffer& line, const Follower& follower) {
  fmt::format_to(fmt::appender(line), FMT_COMPILE("\"{}\":{{"), follower.description.name);
  for (const Figure& figure : follower.algorithm->figures()) {
    const auto append = [&](auto value) {
      // JSON has no infinity.
      std::isfinite(value)
          ? fmt::format_to(fmt::appender(line), FMT_COMPILE("\"{}\":{},"), figure.name, value)
          : fmt::format_to(fmt::appender(line), FMT_COMPILE("\"{}\":null,"), figure.name);
    };
    std::visit(append, figure.value);
  }
  append_ms(line, "compute_ms", follower.compute_ms);
  line.push_back('}');
}

}  // namespace

Outputs::Outputs(const RunOptions& options, Session& session, Results results, const SinkOptions& topic)
    : options_(options),
      session_(session),
      note_(topic.report),
      results_(std::move(results)),
      rows_(options.report != nullptr && options.report->has_own_rows() ? options.report : nullptr) {
  const std::string table = table_path(options);
  if (!table.empty() && !is_summarised(table)) table_ = open_sink(table, Output::Mode::kWhole);
  if (table_ && is_terminal(table)) table_ = make_printable(std::move(table_));
  if (!options.snapshots.empty()) make_folder(options.snapshots);
  if (!options.split.empty()) make_folder(options.split);
  if (!options.stats.empty()) stats_.emplace(options.stats, Output::Mode::kLog, Output::Format::kJsonLines);
  if (!options.events.empty()) {
    events_ = &session.watch_events(results_);
    events_file_.emplace(options.events, Output::Mode::kLog, Output::Format::kJsonLines);
  }
  if (!options.changes.empty()) {
    if (rows_ == nullptr) changes_ = &session.watch(results_, options.change_threshold);
    changes_sink_ = open_sink(options.changes, Output::Mode::kLog, topic);
    if (is_terminal(options.changes)) changes_sink_ = make_printable(std::move(changes_sink_));
    // The header is not flushed, so that an older file lasts until the first batch is published.
    rows_ != nullptr ? rows_->write_changes(results_, 0, *changes_sink_) : changes_->write(*changes_sink_);
  }
}

void Outputs::write_table(Sink& sink, const Selection& selection) const {
  rows_ != nullptr ? rows_->write_table(results_, sink) : results_.write(sink, selection);
}

void Outputs::write_file(const std::string& path, const Selection& selection) const {
  const std::unique_ptr<Sink> sink = open_sink(path, Output::Mode::kWhole);
  write_table(*sink, selection);
  sink->close();
}

std::optional<Moment> Outputs::keep_current() {
  if (!behind_ || !options_.out_every) return std::nullopt;
  if (Moment::clock::now() < out_due_) return out_due_;
  behind_ = false;
  const std::optional<std::string>& end = options_.selection.path_to;
  if (!end || results_.contains(*end)) write_file(options_.out, options_.selection);
  out_due_ = Moment::clock::now() + *options_.out_every;
  return std::nullopt;
}

void Outputs::publish(const BatchStats& batch, const Cut& cut) {
  const Stopwatch clock;
  if (options_.report != nullptr) options_.report->note_batch(results_);
  if (changes_sink_) {
    if (rows_ != nullptr) rows_->write_changes(results_, session_.last_batch().batch, *changes_sink_);
    if (changes_ != nullptr && changes_->size() != 0) changes_->write(*changes_sink_);
    changes_sink_->flush();
  }
  if (events_file_) {
    events_->write(*events_file_);
    events_file_->flush();
  }
  if (!options_.snapshots.empty()) write_file(snapshot_path(options_.snapshots, batch.batch), {});
  behind_ = true;
  keep_current();
  if (stats_) write_stats(batch, cut, batch.publish_ms + clock.elapsed_ms());
}

void Outputs::write_stats(const BatchStats& batch, const Cut& cut, double publish_ms) {
  const RowCounts& counts = batch.counts;
  fmt::memory_buffer line;
  fmt::format_to(
      fmt::appender(line),
      FMT_COMPILE(R"({{"batch":{},"rows":{},"added":{},"removed":{},"ignored":{},"vertices":{},"edges":{})"),
      batch.batch, counts.rows, counts.added, counts.removed, counts.ignored, session_.graph().vertex_count(),
      session_.graph().edge_count());
  if (cut.window) {
    fmt::format_to(fmt::appender(line), R"(,"window_start":{},"window_end":{},"late":{})",
                   seconds_text(cut.window->start), seconds_text(cut.window->end), cut.late);
  }
  const double total_ms = batch.read_ms + batch.store_ms + batch.compute_ms + publish_ms;
  for (const auto& [name, ms] : {std::pair("read_ms", batch.read_ms),
                                 {"store_ms", batch.store_ms},
                                 {"compute_ms", batch.compute_ms},
                                 {"publish_ms", publish_ms},
                                 {"total_ms", total_ms}}) {
    line.push_back(',');
    append_ms(line, name, ms);
  }
  for (const Follower* follower : results_.followers()) {
    line.push_back(',');
    append_algorithm(line, *follower);
  }
  fmt::format_to(fmt::appender(line), FMT_COMPILE(",\"numa\":{}}}\n"), locality_.after_batch(session_));
  stats_->write({line.data(), line.size()});
  stats_->flush();
}

/// Snapshots are no CSV, and the final table has replaced those of `--out-every`.
void Outputs::note_inert_cells() const {
  const std::uint64_t count =
      (table_ ? table_->inert_cells() : 0) + (changes_sink_ ? changes_sink_->inert_cells() : 0);
  if (count == 0 || !note_) return;
  note_(
      fmt::format("put a ' before {} CSV {} that a spreadsheet would run as a formula; .tsv, .jsonl and "
                  ".parquet keep ids as they are",
                  count, count == 1 ? "cell" : "cells"));
}

void Outputs::finish(double seconds) {
  if (changes_sink_) changes_sink_->close();
  if (events_file_) events_file_->close();
  if (stats_) stats_->close();
  if (options_.report != nullptr) options_.report->conclude(results_);
  if (table_) {
    write_table(*table_, options_.selection);
    table_->close();
  }
  note_inert_cells();
  if (options_.report != nullptr) {
    // A report has given its own summary.
    if (!is_summarised(table_path(options_))) return;
    print(rows_ != nullptr ? first_rows(rows_->first_rows(results_, kRowsShown + 1))
                           : first_rows(results_, {}));
  } else if (is_summarised(table_path(options_))) {
    print(summary(session_, results_, seconds) + "\n" + first_rows(results_, options_.selection));
  } else if (!options_.quiet && !options_.out.empty() && isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "{}", summary(session_, results_, seconds));
  }
}

}  // namespace freshet::cli
