#include "freshet/io/sink.hpp"

#include <filesystem>
#include <span>

#include "freshet/base/error.hpp"
#include "freshet/runtime/parallel.hpp"
#include "io/kafka_sink.hpp"
#include "io/parquet.hpp"
#include "io/table_text.hpp"
#include "io/text.hpp"

namespace freshet {
namespace {

using Format = Output::Format;

/// About 200 KB of text for a task.
constexpr std::size_t kPieceRows = 8192;
constexpr std::size_t kPiecesPerThread = 8;

class TextSink final : public Sink {
 public:
  TextSink(const std::string& path, Output::Mode mode, Format format)
      : output_(path, mode, format), formatter_(path, format) {}

  void write(const Table& table) override {
    if (!std::exchange(started_, true)) {
      formatter_.start(table, small_);
      send_small();
    }
    const std::size_t rows = table.rows();
    const std::size_t piece_rows = task_size(kPieceRows);
    const std::size_t pieces = divide_up(rows, piece_rows);
    if (pieces <= 1) {
      formatter_.format_rows(table, 0, rows, small_);
      return send_small();
    }

    // While the team formats one round of pieces, its first task writes the round before, which may be of the
    // table before.
    const std::size_t round = std::min(pieces, kPiecesPerThread * thread_count());
    for (std::size_t first = 0; first < pieces; first += round) {
      const std::size_t count = std::min(round, pieces - first);
      if (formatting_.size() < count) formatting_.resize(count);
      run_tasks(1 + count, [&](std::size_t task) {
        if (task == 0) return send_waiting();
        const std::size_t begin = (first + task - 1) * piece_rows;
        formatter_.format_rows(table, begin, std::min(rows, begin + piece_rows), formatting_[task - 1]);
      });
      for (std::size_t i = 0; i < count; ++i) inert_cells_ += formatting_[i].inert_cells();
      formatting_.swap(writing_);
      waiting_ = count;
    }
  }

  void flush() override {
    send_waiting();
    output_.flush();
  }
  void close() override {
    send_waiting();
    output_.close();
  }
  std::uint64_t inert_cells() const override { return inert_cells_; }

 private:
  void send_waiting() {
    for (const io::TableText& text : std::span(writing_).first(std::exchange(waiting_, 0)))
      output_.write(text.view());
  }

  void send_small() {
    send_waiting();
    output_.write(small_.view());
    inert_cells_ += small_.inert_cells();
  }

  Output output_;
  io::TableFormatter formatter_;
  bool started_ = false;
  io::TableText small_;
  std::vector<io::TableText> formatting_;
  /// The first `waiting_` of these are yet to be written.
  std::vector<io::TableText> writing_;
  std::size_t waiting_ = 0;
  std::uint64_t inert_cells_ = 0;
};

}  // namespace

std::unique_ptr<Sink> open_sink(const std::string& path, Output::Mode mode, const SinkOptions& options) {
  if (is_kafka(path)) {
    if (mode == Output::Mode::kLog) return io::produce_to_topic(path, options);
    throw Error("a topic takes changes, and no table that must appear whole; name a file",
                Error::Kind::kWrongCall);
  }
  const std::string suffix = io::lowered(std::filesystem::path(path).extension().string());
  if (suffix == ".parquet") return io::open_parquet_sink(path, mode);
  const bool json = io::is_among(suffix, {".jsonl", ".ndjson"});
  return std::make_unique<TextSink>(
      path, mode, json ? Format::kJsonLines : (suffix == ".csv" ? Format::kCsv : Format::kText));
}

}  // namespace freshet
