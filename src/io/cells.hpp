#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace freshet::io {

/// Bounds what a file without line ends, or a quote that never closes, can make us hold.
inline constexpr std::size_t kMaxRowBytes = std::size_t{4} << 20;
/// As a separator, this stands for any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

/// The cells of one row. Spaces around a cell and empty cells at the row's end are dropped. A cell that
/// starts with a double quote runs to the closing one, across separators and lines; `""` inside is one quote.
class Cells {
 public:
  enum class Status : std::uint8_t { kWhole, kOpenQuote, kTextAfterQuote };

  /// Splits the row at the start of `text`. The cells borrow from it and from this object.
  Status split(std::string_view text, char separator);

  /// For a row that is split elsewhere: makes `count` empty cells, and fills one.
  void assign(std::size_t count) { cells_.assign(count, {}); }
  void set(std::size_t i, std::string_view text, bool quoted) { cells_[i] = {text, quoted}; }

  std::size_t size() const { return cells_.size(); }
  /// Empty past the last cell.
  std::string_view operator[](std::size_t i) const {
    return i < size() ? cells_[i].text : std::string_view();
  }
  bool quoted(std::size_t i) const { return i < size() && cells_[i].quoted; }
  /// Drops a remark that starts with one of `marks`, at cell `first` or later.
  void drop_remark(std::size_t first, std::string_view marks);

  /// The bytes and the lines that the row takes, with its line end.
  std::size_t bytes() const { return bytes_; }
  std::size_t lines() const { return lines_; }

 private:
  struct Cell {
    std::string_view text;
    bool quoted = false;
  };

  bool take_quoted(std::string_view text);

  std::vector<Cell> cells_;
  std::deque<std::string> unescaped_;
  std::size_t bytes_ = 0;
  std::size_t lines_ = 0;
};

/// The first line of `text`, split at blanks.
Cells words_of(std::string_view text);

}  // namespace freshet::io
