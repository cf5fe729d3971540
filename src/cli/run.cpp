#include <fmt/core.h>

#include <optional>

#include "cli/choice.hpp"
#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/intake.hpp"
#include "cli/outputs.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "cli/terminal.hpp"
#include "cli/values.hpp"
#include "freshet/stream/verifier.hpp"

namespace freshet::cli {
namespace {

SessionOptions session_options(const RunOptions& options, const Inputs& inputs, Needs needs) {
  const bool deletes = inputs.can_delete() || options.windowed();
  const bool keep_edges = needs.edges || deletes || options.simple || options.recompute || options.placement;
  const bool is_cut =
      options.batch || options.interval || options.window.by_time() || options.deadline ||
      options.out_every ||
      (!options.inputs.empty() && usual_interval(options.inputs.back(), {.follow = options.follow}));
  // Nothing need get ready for a batch that cannot come.
  const bool one_batch =
      options.base.empty() ? options.inputs.size() == 1 && !is_cut : options.inputs.empty();
  return {.graph = {.undirected = inputs.undirected(),
                    .bipartite = inputs.bipartite(),
                    .simple = options.simple,
                    .insert_only = !deletes,
                    .keep_edges = keep_edges},
          .recompute = options.recompute || (one_batch && keep_edges),
          .first_batch = options.base.empty() ? 1U : 0U,
          .placement = options.placement,
          .deadline = options.deadline};
}

/// Takes each batch through the session to the outputs.
class Run final : public Operator {
 public:
  Run(const RunOptions& options, Choice& choice)
      : options_(options),
        choice_(choice),
        bar_(!options.quiet && !is_terminal(options.changes) && !is_terminal(options.stats)),
        signals_(has_live_input(options) ? std::make_unique<StopOnSignal>(stop_) : nullptr),
        skipped_([this](const std::string& fault) { note("skipped " + fault); }),
        inputs_(options, choice.needs().weights, stop_.get_token(), reporter(), skipped_),
        session_(session_options(options, inputs_, choice.needs())),
        intake_(options, inputs_, reporter(), *this) {
    const Results results = choice.attach(session_);
    results.check(options.selection);
    if (options.verify) verifier_.emplace(results, choice.arguments());
    outputs_.emplace(options, session_, results,
                     SinkOptions{options.read.kafka, reporter(), stop_.get_token()});
  }

  void execute() {
    for (const std::string& message : choice_.notes()) note(message);
    while (inputs_.advance()) {
      note(inputs_.source().description());
      intake_.read();
      if (stop_.stop_requested() && inputs_.source().is_live()) break;
    }
    intake_.finish();
    if (stop_.stop_requested()) note("stopped by a signal, after " + counted(rows_, "row", "rows"));
    if (skipped_.count() != 0) note_skipped();
    if (!stop_.stop_requested()) choice_.require_named_vertices(session_.graph());
    if (options_.selection.path_to) check_path(*options_.selection.path_to);
    if (ignored_ != 0) note_ignored();
    if (late_ != 0)
      note("left out " + counted(late_, "row that came too late for its window",
                                 "rows that came too late for their windows"));
    if (verifier_) note("verified " + counted(batches_, "batch", "batches"));
    bar_.clear();
    outputs_->finish(clock_.elapsed_ms() / 1000);
  }

  void push(std::span<const RowSlice> rows) override {
    session_.stage(rows);
    if (verifier_) verifier_->record(rows);
    for (const RowSlice& slice : rows) staged_ += slice.size();
    open_ = true;
    if (bar_.due())
      bar_.draw(inputs_.progress(), rows_ + staged_, batches_ + (options_.base.empty() ? 1 : 0));
  }

  void cut(const Cut& cut) override {
    session_.commit();
    publish(cut);
  }

  std::optional<Moment> idle() override {
    bar_.clear();
    if (open_) return std::nullopt;
    if (!session_.paused()) return outputs_->keep_current();
    cut({.window = window_});
    return Moment();
  }

  void finish() override {
    if (open_) cut({});
    if (!session_.paused()) return;
    session_.settle();
    publish({.window = window_});
  }

 private:
  Reporter reporter() {
    return [this](const std::string& message) { note(message); };
  }

  void publish(const Cut& cut) {
    BatchStats batch = session_.last_batch();
    const Intake::Times times = intake_.take_times();
    batch.read_ms += times.read_ms;
    (options_.windowed() ? batch.store_ms : batch.read_ms) += times.operators_ms;
    batch.counts.rows += cut.ignored + cut.late - cut.expired;
    batch.counts.ignored += cut.ignored;
    rows_ += batch.counts.rows;
    ignored_ += batch.counts.ignored;
    ++batches_;
    staged_ = 0;
    open_ = false;
    window_ = cut.window;
    if (const Difference difference = verifier_ ? verifier_->check() : std::nullopt)
      throw Error(fmt::format("batch {} fails verification: {}", batch.batch, *difference),
                  Error::Kind::kMismatch);
    choice_.note_departures(session_);
    if (!told_unbound_ && (told_unbound_ = !binding_fault().empty())) note(binding_fault());
    if (cut.late != 0 && late_ == 0)
      note(
          "rows are coming after their windows have closed, and are left out; raise --lateness, or pass a "
          "whole file, which is sorted");
    late_ += cut.late;
    outputs_->publish(batch, cut);
  }

  void check_path(const std::string& end) {
    const Results results = session_.results();
    if (!results.contains(end))
      throw Error(fmt::format("--path-to: vertex \"{}\" is not in the graph at the end; fix the id", end));
    if (!results.reaches(options_.selection)) note(fmt::format("no path leads to vertex \"{}\"", end));
  }

  void note_skipped() {
    if (rows_ == 0 && !stop_.stop_requested())
      throw Error("every row is bad, which is likelier a misreading; see why with freshet inspect");
    note("skipped " + counted(skipped_.count(), "bad row", "bad rows"));
  }

  void note_ignored() {
    std::string message =
        fmt::format("ignored {} of what was not there", counted(ignored_, "deletion", "deletions"));
    if (session_.graph().weight_use() != WeightUse::kIgnored) {
      message += "; one that gives a weight removes only a copy of that weight";
      if (choice_.needs().weights == WeightUse::kIgnored)
        message += ", so pass --columns weight=none if that column is no weight";
    }
    note(message);
  }

  void note(const std::string& message) {
    bar_.clear();
    if (!options_.quiet) tell(message);
  }

  Stopwatch clock_;
  const RunOptions& options_;
  Choice& choice_;
  ProgressBar bar_;
  std::stop_source stop_;
  std::unique_ptr<StopOnSignal> signals_;
  SkippedRows skipped_;
  Inputs inputs_;
  Session session_;
  Intake intake_;
  std::optional<Verifier> verifier_;
  std::optional<Outputs> outputs_;

  std::uint64_t rows_ = 0;
  std::uint64_t batches_ = 0;
  std::uint64_t ignored_ = 0;
  std::uint64_t late_ = 0;
  std::optional<Period> window_;
  /// Whether rows are staged, and how many.
  bool open_ = false;
  std::uint64_t staged_ = 0;
  bool told_unbound_ = false;
};

}  // namespace

void run(const Catalog& catalog, const RunOptions& options) {
  if (!options.selection.by.empty() && !options.selection.top && !options.selection.sizes &&
      !options.selection.path_to)
    throw wrong_call("--by says what --top ranks by, or what --path-to follows; add --top N or --path-to ID");
  check_timing(options);
  configure_runtime(options.runtime);
  Choice choice(catalog, options);
  refuse_clashes(options, choice.files());
  Run(options, choice).execute();
}

}  // namespace freshet::cli
