#include "io/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <limits>

namespace freshet::io {

std::string_view first_line(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, is_line_end)};
}

std::size_t line_length(std::string_view text) {
  const std::size_t length = first_line(text).size();
  return std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1));
}

std::string_view past_comments(std::string_view text, std::string_view marks) {
  while (!text.empty()) {
    const std::string_view line = trimmed(first_line(text));
    if (!line.empty() && marks.find(line.front()) == std::string::npos) break;
    text.remove_prefix(line_length(text));
  }
  return text;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::optional<double> to_number(std::string_view text, bool decimal_comma) {
  if (const std::size_t comma = decimal_comma ? text.find(',') : std::string::npos;
      comma != std::string::npos)
    return to_number(std::string(text).replace(comma, 1, 1, '.'));
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (fault == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  return fault == std::errc() ? value : std::numeric_limits<double>::infinity();
}

std::string shown(std::string_view text) {
  constexpr std::size_t kShownBytes = 40;
  return fmt::format("{:?}{}", text.substr(0, kShownBytes), text.size() > kShownBytes ? "..." : "");
}

}  // namespace freshet::io
