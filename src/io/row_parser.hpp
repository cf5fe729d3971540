#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "freshet/base/rows.hpp"
#include "io/cells.hpp"
#include "io/layout.hpp"
#include "io/time_column.hpp"

namespace freshet::io {

/// What `word` does to an edge, if it is an operation.
std::optional<Op> op_of(std::string_view word);

inline constexpr std::string_view kUnclosedQuote = "a quote is never closed; close it, or remove it";

class JsonSplitter;

/// Reads any one row. It defines what rows mean; the fast path only agrees with it sooner.
class RowParser {
 public:
  enum class Outcome : std::uint8_t { kRow, kNothing, kOpenQuote, kFault };

  struct Row {
    Op op = Op::kAddEdge;
    Id source = 0;
    Id target = 0;
    Weight weight = kNoWeight;
    Time time;
    std::string_view label;
  };

  explicit RowParser(const Layout& layout);
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser();

  /// Reads the row, comment or blank line at the start of `text`.
  Outcome parse(std::string_view text);

  /// These describe the last `parse`. The row's ids and label last until the next one.
  const Row& row() const { return row_; }
  const std::string& fault() const { return fault_; }
  /// False if the row's quotes are wrong or it is too long, so that its end is unknown.
  bool has_cells() const { return has_cells_; }
  std::size_t bytes() const { return bytes_; }
  std::size_t lines() const { return lines_; }
  /// As in `Layout`, with the rows that this parser has read.
  char decimal_mark() const { return decimal_mark_; }

 private:
  Outcome parse_comment(std::string_view line);
  Outcome parse_cells(std::string_view text);
  Outcome parse_json(std::string_view line);
  Outcome read_cells();
  bool is_header() const;
  bool may_be_list() const;
  bool check_declared();
  bool read_shape();
  bool read_op();
  bool check_no_update();
  bool read_label();
  bool read_id(std::size_t column, std::string_view part, Id& id);
  bool names_only_a_vertex() const;
  bool check_width();
  bool check_seed_width();
  bool check_remarks();
  bool check_decimal_mark(std::string_view cell);
  std::string_view weight_cell() const;
  bool read_weight();
  bool read_time();
  bool fail(std::string cause);

  const Layout& layout_;
  char decimal_mark_;
  /// Null for any other format.
  std::unique_ptr<JsonSplitter> json_;
  Cells cells_;
  bool has_cells_ = false;
  TimeCells time_cells_;
  Row row_;
  std::string fault_;
  std::size_t bytes_ = 0;
  std::size_t lines_ = 0;
};

}  // namespace freshet::io
