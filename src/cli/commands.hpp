#pragma once

// The commands, once their flags have been parsed.

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "freshet/cli/cli.hpp"
#include "freshet/io/source.hpp"
#include "freshet/partition/vertices.hpp"
#include "freshet/stream/changes.hpp"
#include "freshet/stream/window.hpp"

namespace freshet::cli {

class Report;

/// A path that is empty was not given.
struct RunOptions {
  /// Names between commas.
  std::string algorithms;
  /// The text of each algorithm's flag that was given, by its name: `damping` or `pagerank.damping`.
  std::map<std::string, std::string> parameters;

  std::vector<std::string> inputs;
  std::string base;
  std::string vertices;
  std::optional<std::size_t> batch;
  ReadOptions read;
  bool skip_bad_rows = false;
  bool undirected = false;
  bool simple = false;
  std::optional<Weight> min_weight;

  WindowOptions window;
  /// For the last input.
  bool follow = false;
  std::optional<Duration> interval;
  std::optional<Duration> lateness;
  std::optional<Duration> deadline;

  std::string out;
  std::optional<Duration> out_every;
  Selection selection;
  std::string changes;
  double change_threshold = Changes::kDefaultThreshold;
  std::string events;
  std::string snapshots;
  std::string stats;
  /// A folder that `report` fills. It takes the place of standard output.
  std::string split;
  /// Null for `freshet run`.
  Report* report = nullptr;

  bool verify = false;
  bool recompute = false;
  bool quiet = false;
  RuntimeOptions runtime;
  std::optional<VertexMethod> placement;

  bool windowed() const { return window.by_time() || window.last != 0; }
};

/// `freshet run`.
void run(const Catalog& catalog, const RunOptions& options);

/// `freshet inspect`.
void inspect(const RunOptions& options);

struct PartitionCall {
  RunOptions run;
  /// Names between commas, or `all`.
  std::string methods;
  /// The parts, the imbalance and the seed.
  PartitionOptions options;
  std::optional<Balance> balance;
  /// The table of an earlier run.
  std::string from;
};

/// `freshet partition`.
void run_partition(const PartitionCall& call);
/// The names of the vertex methods, and then of the edge methods.
std::vector<std::string> partition_methods();

/// Parses the flags and carries out the command that they name.
void dispatch(int argc, const char* const* argv, const Program& program);

}  // namespace freshet::cli
