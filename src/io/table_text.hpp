#pragma once

#include <fmt/compile.h>
#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "freshet/io/sink.hpp"

namespace freshet::io {

/// Text that grows without a check for each byte.
class alignas(64) TableText {
 public:
  std::string_view view() const { return {bytes_.data(), size_}; }
  void clear() { size_ = inert_cells_ = 0; }

  /// The cells in this text that were kept from being formulas.
  std::size_t inert_cells() const { return inert_cells_; }
  void count_inert_cell() { ++inert_cells_; }

  void append(char c) {
    *room(1) = c;
    ++size_;
  }
  void append(std::string_view text) { size_ += text.copy(room(text.size()), text.size()); }

  void append_number(std::uint64_t value);
  void append_number(std::int64_t value);
  /// A real has the fewest digits that read back as the same value.
  void append_number(double value);

 private:
  static constexpr std::size_t kLongestNumber = 32;

  char* room(std::size_t count) {
    if (size_ + count > bytes_.size()) bytes_.resize(2 * (size_ + count));
    return bytes_.data() + size_;
  }

  Buffer<char> bytes_;
  std::size_t size_ = 0;
  std::size_t inert_cells_ = 0;
};

/// Spells the rows of a table, one on each line.
class TableFormatter {
 public:
  using Format = Output::Format;

  /// `path` is for messages.
  TableFormatter(std::string path, Format format)
      : path_(std::move(path)), format_(format), separator_(format == Format::kText ? '\t' : ',') {}

  /// Learns the columns, once and before any row. `line` becomes the header, if the format has one.
  void start(const Table& table, TableText& line);
  /// Replaces `out`. Any thread may call this.
  void format_rows(const Table& table, std::size_t begin, std::size_t end, TableText& out) const;

  void append_value(Id id, TableText& out) const;

 private:
  void append_value(std::int64_t value, TableText& out) const;
  void append_value(double value, TableText& out) const;
  void append_text(std::string_view text, TableText& out) const;
  bool needs_quotes(std::string_view text) const;
  void append_json(std::string_view text, TableText& out) const;

  std::string path_;
  Format format_;
  char separator_;
  /// In JSON, what precedes each column's value.
  std::vector<std::string> keys_;
};

}  // namespace freshet::io
