#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "cli/commands.hpp"
#include "cli/machine.hpp"
#include "freshet/stream/session.hpp"

namespace freshet::cli {

/// Everything that a run writes. It is all opened at once, so that a bad path fails before the work.
class Outputs {
 public:
  Outputs(const RunOptions& options, Session& session, Results results, const SinkOptions& topic);

  /// Writes what the last batch gives rise to.
  void publish(const BatchStats& batch, const Cut& cut);
  /// Replaces `--out` if that is behind and due, and otherwise says when it will be.
  std::optional<Moment> keep_current();
  /// Writes the final table and closes everything. `seconds` is what the run took, for a terminal.
  void finish(double seconds);

 private:
  void write_table(Sink& sink, const Selection& selection) const;
  void note_inert_cells() const;
  void write_stats(const BatchStats& batch, const Cut& cut, double publish_ms);
  void write_file(const std::string& path, const Selection& selection) const;

  const RunOptions& options_;
  const Session& session_;
  std::function<void(const std::string&)> note_;
  Results results_;
  /// The report, if the rows are its own.
  const Report* rows_;
  /// Unset where the table goes to a terminal, or nowhere.
  std::unique_ptr<Sink> table_;
  const Changes* changes_ = nullptr;
  std::unique_ptr<Sink> changes_sink_;
  const Events* events_ = nullptr;
  std::optional<Output> events_file_;
  /// Whether `--out` is behind, and from when it may be replaced.
  bool behind_ = false;
  Moment out_due_;
  std::optional<Output> stats_;
  LocalityStats locality_;
};

}  // namespace freshet::cli
