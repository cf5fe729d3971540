#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "freshet/base/rows.hpp"

namespace freshet {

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

  /// Whether rows carry an operation, and so may delete.
  virtual bool can_delete() const = 0;
  /// Whether the input's format says that its edges lead both ways, as KONECT's `% sym` does.
  virtual bool declares_undirected() const { return false; }
  /// Says what to do with the weight column, before the first `next`. By default it is ignored. Throws if
  /// `use` needs weights, and the input's rows have no such column.
  virtual void read_weights(WeightUse use) = 0;
  /// One line for the user on how the input is read.
  virtual std::string description() const = 0;

  /// The next rows: at least one and at most `limit`, or none at the end. They last until the next call.
  /// A malformed row throws only once all rows before it have been handed out.
  virtual std::span<const RowSlice> next(std::size_t limit) = 0;
  virtual ReadProgress progress() const = 0;
};

/// Opens a file, compressed or not, a folder of part files, or `-` for standard input.
std::unique_ptr<Source> open_source(const std::string& path, const ReadOptions& options = {});

}  // namespace freshet
