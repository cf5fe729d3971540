#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/io/source.hpp"
#include "io/cells.hpp"
#include "io/times.hpp"

namespace freshet::io {

inline constexpr std::size_t kNoColumn = ~std::size_t{0};
/// Without names, the ids may be followed by a weight and a time.
inline constexpr std::size_t kFurtherColumns = 2;

/// What follows each id in a vertex list that is read as seeds.
enum class Seeds : std::uint8_t { kNone, kWeighted, kLabelled };

/// The column, counted from 0, that plays each part. In a vertex list the target is the source.
struct Roles {
  std::size_t source = kNoColumn;
  std::size_t target = kNoColumn;
  std::size_t weight = kNoColumn;
  std::size_t time = kNoColumn;
  std::size_t op = kNoColumn;
  std::size_t label = kNoColumn;
  /// The columns that the time takes, if its date, time of day and zone are apart.
  std::size_t time_width = 1;

  bool has(std::size_t column) const {
    return column == source || column == target || column == weight || column == op || column == label ||
           (column >= time && column - time < time_width);
  }
  /// The cells that a row needs to hold both ids.
  std::size_t id_width() const { return std::max(source, target) + 1; }
  friend bool operator==(const Roles&, const Roles&) = default;
};

/// What a size line promises: ids from 1 to these, and so many rows.
struct DeclaredSize {
  std::uint64_t sources = 0;
  std::uint64_t targets = 0;
  std::uint64_t rows = 0;
};

/// All that a parser needs to read an input's rows, wherever it starts.
struct Layout {
  InputFormat format = InputFormat::kText;
  char separator = kBlanks;
  std::string comments = "#%";
  /// The user chose `comments`, so such lines are dropped whatever their shape.
  bool comments_chosen = false;
  bool vertex_list = false;
  Seeds seeds = Seeds::kNone;
  bool undirected = false;
  bool bipartite = false;
  std::optional<DeclaredSize> declared;
  /// The first cell of every row, if the format has one.
  std::string_view tag;
  bool has_rows = false;
  bool skips_bad_rows = false;

  /// The names of the columns: a row's, the keys of JSON, or those that the format gives them.
  std::vector<std::string> header;
  /// The rows are JSON objects, and not arrays.
  bool keyed = false;
  /// Each message of a topic may start with the header again.
  bool header_repeats = false;
  Roles roles;
  /// The first row's source is no number.
  bool text_ids = false;
  /// An id in the first rows that is text only for its `.0`, as where a column of integers became one of
  /// reals.
  std::string real_id;
  /// The cells in the header, or else in the first row.
  std::size_t width = 0;
  /// The operation was found by its look, not named: it is `+` or `-`, or `a` or `d` before two integers.
  bool terse_ops = false;
  /// The operation is +1 or -1.
  bool signed_ops = false;
  /// `--columns` says where the operation is, or that there is none.
  bool op_is_named = false;
  /// No operation is expected, but the first row's shape makes `a 1 2` one, and no edge.
  bool letters_are_ops = false;

  /// What the first rows have in the weight's column. An unnamed one that holds text is no weight.
  enum class Weights : std::uint8_t { kPossible, kAbsent, kText } weights = Weights::kPossible;
  WeightUse weight_use = WeightUse::kIgnored;
  /// `--columns` says where the weight is, or that there is none.
  bool weight_is_named = false;
  /// Between semicolons, the point or comma that the weights have had so far, or else 0.
  char decimal_mark = 0;

  /// Whether times are read. Every row must then have one.
  bool timed = false;
  /// Nothing names the time, so it ends the row, and stands in the weight's column where a row gives none.
  /// `roles.time` is its place in the first row that adds an edge.
  bool time_is_last = false;
  TimeFormat time_format;

  /// What precedes the rows: opening comments, a title, the header.
  std::size_t preamble_bytes = 0;
  std::uint64_t preamble_lines = 0;

  bool starts_comment(char c) const { return comments.find(c) != std::string::npos; }
  bool has_separator() const { return format < InputFormat::kJsonLines; }
  bool has_header_row() const { return !header.empty() && !keyed && !declared; }
  /// As `Source::read_weights`.
  void use_weights(WeightUse use, const std::string& file);
  /// For a message, as in ` (unused: "amount")`. Empty without such names.
  std::string unused_names() const;
  /// As in: comma-separated edges, with a header; source in "from", target in "to".
  std::string describe() const;
  InputShape shape() const;
};

/// Tells the layout from the whole lines in `head`, which is all of `file` if `complete`. Returns nothing if
/// it takes more lines, and throws if it cannot be told.
std::optional<Layout> recognise(std::string_view head, bool complete, const std::string& file,
                                const ReadOptions& options, Seeds seeds = Seeds::kNone);

}  // namespace freshet::io
