#include "io/table_text.hpp"

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "freshet/base/error.hpp"
#include "io/text.hpp"

namespace freshet::io {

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

void TableFormatter::append_value(std::int64_t value, TableText& out) const {
  if (value != kInfiniteInteger) return out.append_number(value);
  append_value(std::numeric_limits<double>::infinity(), out);
}

void TableFormatter::append_value(double value, TableText& out) const {
  if (format_ != Format::kJsonLines || std::isfinite(value)) return out.append_number(value);
  append_text(fmt::to_string(value), out);  // JSON has no such number
}

void TableFormatter::append_value(Id id, TableText& out) const {
  if (id == kNoId) return out.append(format_ == Format::kJsonLines ? "null" : "");
  if (id.is_text()) return append_text(id.text(), out);
  if (id.type() == IdType::kNegative) return out.append_number(static_cast<std::int64_t>(id.word()));
  out.append_number(id.word());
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
    out.append(nlohmann::json(text).dump());
  } catch (const nlohmann::json::type_error&) {
    throw Error(path_, 0,
                fmt::format("{} is not UTF-8, which JSON requires; write .tsv or .csv", shown(text)));
  }
}

}  // namespace freshet::io
