#include "io/missed_ops.hpp"

#include <fmt/core.h>

#include "io/row_parser.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

bool is_letter_op(std::string_view cell) { return is_among(lowered(cell), {"a", "d"}); }

/// As `op_of`, but without the letters, and with words that the parser refuses.
std::optional<Op> likely_op(std::string_view cell) {
  const std::string word = lowered(cell);
  if (is_among(word, {"added", "ins", "inserted", "create", "created"})) return Op::kAddEdge;
  if (is_among(word, {"deleted", "rm", "rem", "removed", "drop"})) return Op::kRemoveEdge;
  return is_letter_op(word) ? std::nullopt : op_of(word);
}

/// Other words, such as `update`, may stand among the operations; a stray sign or two make none.
bool holds_words(Sample rows, std::size_t column) {
  const auto count = [&](Op op) {
    return std::ranges::count_if(rows, [&](const SampleRow& row) { return likely_op(row[column]) == op; });
  };
  const auto adds = count(Op::kAddEdge);
  const auto removes = count(Op::kRemoveEdge);
  return (adds != 0 && removes != 0 && 4 * (adds + removes) > std::ssize(rows)) ||
         adds + removes == std::ssize(rows);
}

/// A few rows that all have `a` may just share a label or a source, unless a `d` can still come.
bool holds_letters(Sample rows, std::size_t column, bool complete) {
  return std::ranges::all_of(rows, [&](const SampleRow& row) { return is_letter_op(row[column]); }) &&
         (!complete ||
          std::ranges::any_of(rows, [&](const SampleRow& row) { return lowered(row[column]) == "d"; }));
}

/// As in `+1 2`. Negative ids have no `+`, and telephone numbers have one in both columns.
bool has_joined_signs(Sample rows) {
  return std::ranges::any_of(rows, [](const SampleRow& row) { return row[0].starts_with('+'); }) &&
         std::ranges::all_of(rows, [](const SampleRow& row) {
           return (row[0].starts_with('+') || row[0].starts_with('-')) && !row[1].starts_with('+');
         });
}

}  // namespace

void refuse_missed_ops(const Layout& layout, Sample rows, bool complete, const std::string& file) {
  const SampleRow& first = rows.front();
  const Roles& roles = layout.roles;
  const bool named = !layout.header.empty();
  for (std::size_t i = 0; layout.width > 2 && i < layout.width; ++i) {
    const bool id = i == roles.source || i == roles.target;
    if (named ? roles.has(i) : id && i != 0) continue;
    const auto question = [&] {
      return fmt::format("{} could be an operation; pass --columns op={} if it is, or op=none",
                         shown(first[i]), i + 1);
    };
    if (!named && op_of(first[i]) && !is_letter_op(first[i])) throw Error(file, first.line, question());
    // `a b 2` is an edge with a weight.
    const bool weighted_edge = id && to_number(first[2], true) && !is_integer(first[1]);
    if (holds_words(rows, i) || (!weighted_edge && holds_letters(rows, i, complete)))
      throw Doubt(file, first.line, question());
  }
  if (!named && has_joined_signs(rows)) {
    throw Doubt(
        file, first.line,
        fmt::format(
            "{} could be an operation and an id; put a separator after the sign, or pass --columns op=none",
            shown(first[0])));
  }
}

}  // namespace freshet::io
