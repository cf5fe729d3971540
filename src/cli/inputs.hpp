#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/skipped_rows.hpp"

namespace freshet::cli {

/// Whether rows may have to be waited for.
bool has_live_input(const RunOptions& options);

/// The inputs of a run, in the order in which they are read: the vertices, the base, and then the rest.
class Inputs {
 public:
  enum class Role : std::uint8_t { kVertices, kBase, kUpdates };

  /// Looks into each of them, and throws if one cannot be read. A pipe behind another input is left until its
  /// turn, and taken to delete. `needed` is what the algorithms ask for.
  Inputs(const RunOptions& options, WeightUse needed, std::stop_token stop, Reporter report,
         SkippedRows& skipped);

  bool can_delete() const { return can_delete_; }
  /// By `--undirected`, or by an input's format.
  bool undirected() const { return undirected_; }
  /// Likewise. One such input gives all of them two sides.
  bool bipartite() const { return read_.bipartite; }

  /// Closes the current input and turns to the next, if there is one.
  bool advance();
  Source& source() const { return *inputs_[next_ - 1].source; }
  Role role() const { return inputs_[next_ - 1].role; }
  const std::string& path() const { return inputs_[next_ - 1].path; }
  ReadOptions read_options() const { return read_options(inputs_[next_ - 1]); }
  /// The current input and those after it, up to the first that is live.
  std::vector<std::string> paths_before_live() const;
  /// Of all the inputs together.
  ReadProgress progress() const;

 private:
  struct Input {
    std::string path;
    Role role;
    bool follow = false;
    std::unique_ptr<Source> source;
  };

  ReadOptions read_options(const Input& input) const;
  std::unique_ptr<Source> open(const Input& input) const;
  void set_weights(Input& input) const;

  ReadOptions read_;
  WeightUse weights_;
  bool can_delete_ = false;
  bool undirected_;
  std::vector<Input> inputs_;
  std::size_t next_ = 0;
  /// Counts the inputs that are finished.
  ReadProgress done_{0, 0};
};

}  // namespace freshet::cli
