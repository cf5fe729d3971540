#include "io/table_text.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>
#include <span>

#include "freshet/base/error.hpp"
#include "io/digits.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

/// The eight digits of `value`, one in each byte, with the highest first in memory.
std::uint64_t spread_digits(std::uint64_t value) {
  // Each step divides all parts of the word at once, by a multiplication that is exact at their size.
  const std::uint64_t fours = value / 10000 | value % 10000 << 32;
  const std::uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007F;
  const std::uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const std::uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
  return tens | (twos - 10 * tens) << 8;
}

/// Returns the end of the digits, and may write up to seven bytes past it. No branch depends on the length
/// of a number below 10^8.
char* spell_unsigned(std::uint64_t value, char* out) {
  const bool is_long = value >= kEightDigits;
  if (is_long) out = spell_unsigned(value / kEightDigits, out);
  const std::uint64_t digits = spread_digits(is_long ? value % kEightDigits : value);
  const int zeros = is_long ? 0 : std::countr_zero(digits | std::uint64_t{1} << 56) / 8;
  const std::uint64_t word = (digits | kEachByte * '0') >> 8 * zeros;
  std::memcpy(out, &word, sizeof word);
  return out + 8 - zeros;
}

}  // namespace

void TableText::append_number(std::uint64_t value) {
  size_ = static_cast<std::size_t>(spell_unsigned(value, room(kLongestNumber)) - bytes_.data());
}

void TableText::append_number(std::int64_t value) {
  if (value < 0) append('-');
  const auto word = static_cast<std::uint64_t>(value);
  append_number(value < 0 ? 0 - word : word);
}

void TableText::append_number(double value) {
  size_ = static_cast<std::size_t>(fmt::format_to(room(kLongestNumber), FMT_COMPILE("{}"), value) -
                                   bytes_.data());
}

void TableFormatter::start(const Table& table, TableText& line) {
  line.clear();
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
}

void TableFormatter::format_rows(const Table& table, std::size_t begin, std::size_t end,
                                 TableText& out) const {
  out.clear();
  const bool json = format_ == Format::kJsonLines;
  const std::span columns(table.columns);
  for (std::size_t row = begin; row < end; ++row) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (json) {
        out.append(keys_[i]);
      } else if (i > 0) {
        out.append(separator_);
      }
      const auto& values = columns[i].values;
      if (const auto* ids = std::get_if<IdColumn>(&values); ids != nullptr && ids->types.empty()) {
        out.append_number(ids->words[row]);
      } else {
        std::visit([&](const auto& cells) { append_value(cells[row], out); }, values);
      }
    }
    if (json) out.append('}');
    out.append('\n');
  }
}

void TableFormatter::append_value(std::int64_t value, TableText& out) const {
  if (value != kInfiniteInteger) return out.append_number(value);
  append_value(std::numeric_limits<double>::infinity(), out);
}

void TableFormatter::append_value(double value, TableText& out) const {
  if (format_ != Format::kJsonLines || std::isfinite(value)) return out.append_number(value);
  append_text(fmt::to_string(value), out);  // JSON has no such number
}

void TableFormatter::append_value(Id id, TableText& out) const {
  if (id.type() == IdType::kUnsigned) return out.append_number(id.word());
  if (id == kNoId) return out.append(format_ == Format::kJsonLines ? "null" : "");
  if (id.is_text()) return append_text(id.text(), out);
  out.append_number(static_cast<std::int64_t>(id.word()));
}

void TableFormatter::append_text(std::string_view text, TableText& out) const {
  if (format_ == Format::kJsonLines) return append_json(text, out);
  const bool formula = format_ == Format::kCsv && text.substr(0, 1).find_first_of("=+-@\t\r") == 0;
  if (!formula && !needs_quotes(text)) return out.append(text);
  if (formula) out.count_inert_cell();
  out.append(formula ? "\"'" : "\"");
  for (const char c : text) {
    if (c == '"') out.append(c);
    out.append(c);
  }
  out.append('"');
}

/// Whether a reader would split or trim `text`, or take it for a comment or an operation.
bool TableFormatter::needs_quotes(std::string_view text) const {
  if (text.empty() || text.front() == ' ' || text.back() == ' ' || text.front() == '#' ||
      text.front() == '%' || text == "+" || text == "-" || text.starts_with(kByteOrderMark) ||
      is_integer_with_remark(text))
    return true;
  // Some spreadsheets split CSV at semicolons, and would find a formula after one.
  const char other = format_ == Format::kCsv ? ';' : separator_;
  return std::ranges::any_of(
      text, [&](char c) { return c == separator_ || c == other || c == '"' || c == '\t' || is_line_end(c); });
}

void TableFormatter::append_json(std::string_view text, TableText& out) const {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
    out.append('"');
    out.append(text);
    return out.append('"');
  }
  try {
    // JSON leaves DEL and the controls from U+0080 as they are, and they may be going to a terminal.
    const bool controls = text.find('\x7F') != std::string::npos ||
                          std::ranges::adjacent_find(text, [](char a, char b) {
                            return a == '\xC2' && static_cast<unsigned char>(b) < 0xA0;
                          }) != text.end();
    out.append(nlohmann::json(text).dump(-1, ' ', controls));
  } catch (const nlohmann::json::type_error&) {
    throw Error(path_, 0,
                fmt::format("{} is not UTF-8, which JSON requires; write .tsv or .csv", shown(text)));
  }
}

}  // namespace freshet::io
