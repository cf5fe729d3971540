#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/base/rows.hpp"
#include "freshet/io/kafka.hpp"

namespace freshet {

/// What a run does with the rows' times.
enum class TimeUse : std::uint8_t {
  kIgnored,
  /// They are read if a header, a format or `columns` names their column.
  kIfNamed,
  /// Also if an unnamed last column looks like times.
  kIfLikely,
  /// An input without them will not do. An unnamed third column is then the time, and no weight.
  kNeeded,
};

enum class InputFormat : std::uint8_t {
  /// An edge or an update on each row, as in SNAP's files and in CSV.
  kText,
  kKonect,
  kMatrixMarket,
  kDimacs,
  kJsonLines,
  kMetis,
  /// A vertex and its neighbours on each line.
  kAdjacency,
  kLigra,
  kParquet,
};

/// What users call the formats.
inline constexpr std::array<std::pair<std::string_view, InputFormat>, 12> kInputFormatNames{
    {{"text", InputFormat::kText},
     {"csv", InputFormat::kText},
     {"tsv", InputFormat::kText},
     {"snap", InputFormat::kText},
     {"konect", InputFormat::kKonect},
     {"mtx", InputFormat::kMatrixMarket},
     {"dimacs", InputFormat::kDimacs},
     {"jsonl", InputFormat::kJsonLines},
     {"metis", InputFormat::kMetis},
     {"adjacency", InputFormat::kAdjacency},
     {"ligra", InputFormat::kLigra},
     {"parquet", InputFormat::kParquet}}};

/// How to read an input. What is left unset is recognised from its first lines.
struct ReadOptions {
  /// Roles by header name or by position from 1, as in `src=payer,dst=payee,weight=3`.
  std::string columns;
  std::optional<char> separator;
  /// The characters that start a comment line.
  std::optional<std::string> comments;
  std::optional<bool> header;
  /// Each row declares one vertex, followed by a weight if weights are read.
  bool vertex_list = false;
  /// A text whose first row starts with an operation is updates, whatever this says.
  std::optional<InputFormat> format;
  /// Targets are ids of the second kind. So is a vertex that a row of its own calls `right:7`.
  bool bipartite = false;

  TimeUse times = TimeUse::kIgnored;
  /// What a time of 1 stands for.
  std::optional<std::chrono::nanoseconds> time_unit;

  /// Waits at the end of a file for it to grow or be replaced, and in a folder for more files.
  bool follow = false;
  /// Ends a live input, after the whole rows that it has taken in already.
  std::stop_token stop;
  /// Hears of trouble that an input gets over, such as a lost broker. Only the thread that reads calls it.
  std::function<void(const std::string&)> report;
  KafkaSettings kafka;
  /// If set, hears of each malformed row, which is then left out. Only the thread that reads calls it.
  std::function<void(const Error&)> skip;
};

/// What `options`, which are for edges, mean for a list of vertices beside them.
ReadOptions as_vertex_list(const ReadOptions& options);

/// What was recognised in an input.
struct InputShape {
  struct Column {
    /// Empty without a header.
    std::string name;
    /// As `ReadOptions::columns` calls it. Empty for a column that plays no part.
    std::string role;
  };

  /// As in: Matrix Market.
  std::string format;
  /// As in: comma. Empty for a format that has no choice.
  std::string separator;
  std::vector<Column> columns;
};

/// How far an input has been read.
struct ReadProgress {
  std::uint64_t bytes = 0;
  /// Unknown for a pipe.
  std::optional<std::uint64_t> total_bytes;
};

/// Yields the rows of one input, in order.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// Whether rows carry an operation, and so may delete. True also where rows that are yet to come might.
  virtual bool can_delete() const = 0;
  /// Whether the input's format says that its edges lead both ways, as KONECT's `% sym` does.
  virtual bool declares_undirected() const { return false; }
  /// Whether targets are ids of the second kind, by the format or by the options.
  virtual bool is_bipartite() const { return false; }
  /// The vertices that the format declares apart from its rows, as Matrix Market does by their number, or
  /// null. Unless they are taken before any `next`, they come as the first rows.
  virtual std::unique_ptr<Source> take_vertices() { return nullptr; }
  /// Says what to do with the weight column, before any `next` or wait. By default it is ignored. Throws if
  /// `use` needs weights, and the input's rows have no such column.
  virtual void read_weights(WeightUse use) = 0;
  /// Whether rows come with their times.
  virtual bool has_times() const { return false; }
  /// Whether rows may have to be waited for, and cannot be read again: a pipe, what is followed, or Kafka.
  virtual bool is_live() const { return false; }
  /// One line for the user on how the input is read.
  virtual std::string description() const = 0;
  /// The same in parts, for an input that has a format.
  virtual InputShape shape() const { return {}; }

  /// The next rows: at least one and at most `limit`, or none at the end. They last until the next call.
  /// A malformed row throws only once all rows before it have been handed out.
  virtual std::span<const RowSlice> next(std::size_t limit) = 0;
  /// Waits, using no CPU, until `next` would not have to, or until `deadline`. False in the second case.
  /// The rows of the last `next` outlast it.
  virtual bool wait_until(std::chrono::steady_clock::time_point /*deadline*/) { return true; }
  virtual ReadProgress progress() const = 0;
};

/// Opens a file, compressed or not, a folder of part files, `-` for standard input, or a Kafka topic. A pipe
/// is waited for until it has a row. What is followed, and a topic, may have none yet.
std::unique_ptr<Source> open_source(const std::string& path, const ReadOptions& options = {});

}  // namespace freshet
