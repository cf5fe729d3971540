#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "freshet/base/table.hpp"
#include "freshet/io/kafka.hpp"

namespace freshet {

/// A file being written, or for the path `-` standard output. A failed write throws an `Error`.
class Output {
 public:
  enum class Mode : std::uint8_t {
    /// The file appears, whole, at `close`. Until then an older one stays as it is.
    kWhole,
    /// The file grows, and after a failure ends at the last `flush` that succeeded. An older one stays as it
    /// is until there is something to replace it: a `flush`, `close`, or more than a buffer holds.
    kLog,
  };

  enum class Format : std::uint8_t { kText, kCsv, kJsonLines, kParquet };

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

  /// The cells so far that got a leading `'`, lest a spreadsheet run them as formulas. Only CSV has any.
  virtual std::uint64_t inert_cells() const { return 0; }
};

/// What only a topic needs.
struct SinkOptions {
  KafkaSettings kafka;
  /// Hears of trouble that is got over, such as a lost broker. Only the thread that writes calls it.
  std::function<void(const std::string&)> report;
  /// Brokers are waited for without end until this is requested, and from then on for `stop_patience`.
  std::stop_token stop;
  std::chrono::milliseconds stop_patience = std::chrono::seconds(10);
};

/// Writes CSV, JSON Lines or Parquet if `path` ends in `.csv`, `.jsonl` or `.parquet`, and otherwise
/// tab-separated text. Parquet cannot be read without its end, so even a log appears only at `close`. A Kafka
/// topic, which must be a `kLog`, gets one JSON message for each row, keyed by its `vertex`. There `flush`
/// waits for delivery, and rows that were not flushed may be delivered too.
std::unique_ptr<Sink> open_sink(const std::string& path, Output::Mode mode, const SinkOptions& options = {});

}  // namespace freshet
