#include "freshet/io/sink.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <limits>
#include <nlohmann/json.hpp>

#include "freshet/base/error.hpp"
#include "freshet/runtime/parallel.hpp"
#include "io/text.hpp"

namespace freshet {
namespace {

using Format = Output::Format;

/// About 200 KB of text for a task.
constexpr std::size_t kPieceRows = 8192;
constexpr std::size_t kPiecesPerThread = 8;

/// Text that grows without a check for each byte.
class alignas(64) Text {
 public:
  std::string_view view() const { return {bytes_.data(), size_}; }
  void clear() { size_ = 0; }

  void append(char c) {
    *room(1) = c;
    ++size_;
  }
  void append(std::string_view text) { size_ += text.copy(room(text.size()), text.size()); }

  /// A real has the fewest digits that read back as the same value.
  template <class Number>
  void append_number(Number value) {
    constexpr std::size_t kLongestNumber = 32;
    size_ = static_cast<std::size_t>(fmt::format_to(room(kLongestNumber), FMT_COMPILE("{}"), value) -
                                     bytes_.data());
  }

 private:
  char* room(std::size_t count) {
    if (size_ + count > bytes_.size()) bytes_.resize(2 * (size_ + count));
    return bytes_.data() + size_;
  }

  Buffer<char> bytes_;
  std::size_t size_ = 0;
};

class TextSink final : public Sink {
 public:
  TextSink(const std::string& path, Output::Mode mode, Format format)
      : path_(path),
        output_(path, mode, format),
        format_(format),
        separator_(format == Format::kText ? '\t' : ',') {}

  void write(const Table& table) override {
    if (!std::exchange(started_, true)) write_header(table);
    const std::size_t rows = table.rows();
    const std::size_t piece_rows = task_size(kPieceRows);
    const std::size_t pieces = divide_up(rows, piece_rows);
    if (pieces <= 1) {
      format_rows(table, 0, rows, small_);
      return output_.write(small_.view());
    }

    // While the team formats one round of pieces, its first task writes the round before.
    const std::size_t round = std::min(pieces, kPiecesPerThread * thread_count());
    std::vector<Text> formatting(round);
    std::vector<Text> writing(round);
    for (std::size_t first = 0, waiting = 0; first < pieces || waiting > 0; first += round) {
      const std::size_t count = std::min(round, pieces - std::min(first, pieces));
      run_tasks(1 + count, [&](std::size_t task) {
        if (task == 0) {
          for (std::size_t i = 0; i < waiting; ++i) output_.write(writing[i].view());
        } else {
          const std::size_t begin = (first + task - 1) * piece_rows;
          format_rows(table, begin, std::min(rows, begin + piece_rows), formatting[task - 1]);
        }
      });
      formatting.swap(writing);
      waiting = count;
    }
  }

  void flush() override { output_.flush(); }
  void close() override { output_.close(); }

 private:
  void write_header(const Table& table) {
    Text line;
    for (const Column& column : table.columns) {
      if (format_ == Format::kJsonLines) {
        line.append(keys_.empty() ? '{' : ',');
        append_text(column.name, line);
        line.append(':');
        keys_.emplace_back(line.view());
        line.clear();
      } else {
        append_text(column.name, line);
        line.append(&column == &table.columns.back() ? '\n' : separator_);
      }
    }
    output_.write(line.view());
  }

  void format_rows(const Table& table, std::size_t begin, std::size_t end, Text& out) const {
    out.clear();
    const bool json = format_ == Format::kJsonLines;
    for (std::size_t row = begin; row < end; ++row) {
      for (std::size_t i = 0; i < table.columns.size(); ++i) {
        if (json) {
          out.append(keys_[i]);
        } else if (i > 0) {
          out.append(separator_);
        }
        std::visit([&](const auto& values) { append_value(values[row], out); }, table.columns[i].values);
      }
      if (json) out.append('}');
      out.append('\n');
    }
  }

  void append_value(std::int64_t value, Text& out) const {
    if (value != kInfiniteInteger) return out.append_number(value);
    append_value(std::numeric_limits<double>::infinity(), out);
  }

  void append_value(double value, Text& out) const {
    if (format_ != Format::kJsonLines || std::isfinite(value)) return out.append_number(value);
    append_text(fmt::to_string(value), out);  // JSON has no such number
  }

  void append_value(Id id, Text& out) const {
    if (id == kNoId) return out.append(format_ == Format::kJsonLines ? "null" : "");
    if (id.is_text()) return append_text(id.text(), out);
    if (id.type() == IdType::kNegative) return out.append_number(static_cast<std::int64_t>(id.word()));
    out.append_number(id.word());
  }

  void append_text(std::string_view text, Text& out) const {
    if (format_ == Format::kJsonLines) return append_json(text, out);
    const bool formula = format_ == Format::kCsv && text.substr(0, 1).find_first_of("=+-@\t\r") == 0;
    if (!formula && !needs_quotes(text)) return out.append(text);
    out.append(formula ? "\"'" : "\"");
    for (const char c : text) {
      if (c == '"') out.append(c);
      out.append(c);
    }
    out.append('"');
  }

  /// Whether a reader would split or trim `text`, or take it for a comment or an operation.
  bool needs_quotes(std::string_view text) const {
    if (text.empty() || text.front() == ' ' || text.back() == ' ' || text.front() == '#' ||
        text.front() == '%' || text == "+" || text == "-" || text.starts_with(io::kByteOrderMark) ||
        io::is_integer_with_remark(text))
      return true;
    // Some spreadsheets split CSV at semicolons, and would find a formula after one.
    const char other = format_ == Format::kCsv ? ';' : separator_;
    return std::ranges::any_of(text, [&](char c) {
      return c == separator_ || c == other || c == '"' || c == '\t' || io::is_line_end(c);
    });
  }

  void append_json(std::string_view text, Text& out) const {
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
      out.append('"');
      out.append(text);
      return out.append('"');
    }
    try {
      out.append(nlohmann::json(text).dump());
    } catch (const nlohmann::json::type_error&) {
      throw Error(path_, 0,
                  fmt::format("{} is not UTF-8, which JSON requires; write .tsv or .csv", io::shown(text)));
    }
  }

  std::string path_;
  Output output_;
  Format format_;
  char separator_;
  bool started_ = false;
  /// In JSON, what precedes each column's value.
  std::vector<std::string> keys_;
  Text small_;
};

}  // namespace

std::unique_ptr<Sink> open_sink(const std::string& path, Output::Mode mode) {
  const std::string suffix = io::lowered(std::filesystem::path(path).extension().string());
  const bool json = io::is_among(suffix, {".jsonl", ".ndjson"});
  return std::make_unique<TextSink>(
      path, mode, json ? Format::kJsonLines : (suffix == ".csv" ? Format::kCsv : Format::kText));
}

}  // namespace freshet
