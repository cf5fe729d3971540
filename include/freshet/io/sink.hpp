#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "freshet/base/table.hpp"

namespace freshet {

/// A file being written, or for the path `-` standard output. A failed write throws an `Error`.
class Output {
 public:
  enum class Mode : std::uint8_t {
    /// The file appears, whole, at `close`. Until then an older one stays as it is.
    kWhole,
    /// The file grows, and after a failure ends at the last `flush` that succeeded. An older one stays as it
    /// is
    /// until there is something to replace it: a `flush`, `close`, or more than a buffer holds.
    kLog,
  };

  enum class Format : std::uint8_t { kText, kCsv, kJsonLines };

  /// Throws if the suffix of `path` promises something other than `format`, which is what will be written.
  Output(const std::string& path, Mode mode, Format format = Format::kText);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  /// Drops what was not closed or flushed.
  ~Output();

  void write(std::string_view bytes);
  void flush();
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Takes a table in pieces, which all have the same columns. The first piece, even if empty, gives the
/// header.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  virtual void write(const Table& piece) = 0;
  /// These are as in `Output`.
  virtual void flush() = 0;
  virtual void close() = 0;
};

/// Writes CSV or JSON Lines if `path` ends in `.csv` or `.jsonl`, and otherwise tab-separated text.
std::unique_ptr<Sink> open_sink(const std::string& path, Output::Mode mode);

}  // namespace freshet
