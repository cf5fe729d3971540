#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "freshet/base/id.hpp"

namespace freshet::io {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_integer(std::string_view text) { return !Id(text).is_text(); }

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

inline bool is_packing_suffix(std::string_view suffix) {
  return is_among(suffix, {".gz", ".bz2", ".xz", ".zst", ".lz4", ".zip", ".tar", ".tgz"});
}

/// Whether `cell`, which is not empty, is like `3 # note`. Most text fails at its first byte.
inline bool is_integer_with_remark(std::string_view cell) {
  if (cell[0] > '9') return false;
  std::size_t end = cell[0] == '-' ? 1 : 0;
  while (end < cell.size() && is_digit(cell[end])) ++end;
  if (end == cell.size() || !is_blank(cell[end])) return false;
  const std::size_t next = cell.find_first_not_of(" \t", end);
  return next != std::string::npos && cell[next] == '#' && is_integer(cell.substr(0, end));
}

/// `text` up to its first line end.
std::string_view first_line(std::string_view text);
/// The length of the first line with its end, which is LF, CRLF or a bare CR.
std::size_t line_length(std::string_view text);
/// `text` from its first line that is not blank and does not start with one of `marks`.
std::string_view past_comments(std::string_view text, std::string_view marks);
std::string_view trimmed(std::string_view text);
/// With ASCII letters in lower case.
std::string lowered(std::string_view text);
/// A decimal number that is all of `text`. One too large for a double is infinite.
std::optional<double> to_number(std::string_view text, bool decimal_comma = false);
/// Users' text for a message: quoted, cut short, and with control characters escaped.
std::string shown(std::string_view text);

}  // namespace freshet::io
