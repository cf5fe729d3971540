#include "cli/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace freshet::cli {
namespace {

std::optional<std::uint64_t> to_count(std::string_view text) {
  if (const auto plain = to_number<std::uint64_t>(text)) return plain;
  constexpr std::string_view kSuffixes = "kKmMgG";
  const std::size_t suffix = text.empty() ? std::string_view::npos : kSuffixes.find(text.back());
  // As an exponent the suffix is exact, which a product is not: 1.001 * 1000 falls short of 1001.
  const std::optional<double> number =
      suffix == std::string_view::npos
          ? to_number<double>(text)
          : to_number<double>(fmt::format("{}e{}", text.substr(0, text.size() - 1), 3 + suffix / 2 * 3));
  if (!number || !(*number >= 0 && *number <= 0x1p53) || std::floor(*number) != *number) return std::nullopt;
  return static_cast<std::uint64_t>(*number);
}

}  // namespace

Error wrong_value(std::string_view flag, std::string_view text, std::string_view allowed) {
  return wrong_call(fmt::format("{} takes {}, not \"{}\"", flag, allowed, text));
}

std::uint64_t parse_count(std::string_view flag, std::string_view text, std::uint64_t least,
                          std::uint64_t most) {
  const std::optional<std::uint64_t> count = to_count(text);
  if (count && *count >= least && *count <= most) return *count;
  const bool bounded = most != std::numeric_limits<std::uint64_t>::max();
  throw wrong_value(flag, text,
                    bounded ? fmt::format("a whole number from {} to {}", least, most)
                            : fmt::format("a whole number from {} up, such as 10, 500k or 2M", least));
}

std::uint64_t parse_size(std::string_view flag, std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  double bytes = to_number<double>(text.substr(0, digits)).value_or(0);
  std::string unit;
  for (const unsigned char letter : text.substr(digits)) {
    if (letter != ' ') unit += static_cast<char>(std::tolower(letter));
  }
  if (const std::size_t power = std::string_view("kmgt").find(unit[0]); power != std::string_view::npos) {
    unit.erase(0, 1);
    bytes *= std::pow(unit == "b" ? 1000 : 1024, power + 1);
    if (unit.starts_with('i')) unit.erase(0, 1);
  }
  // Nothing runs in less, so a unit was forgotten.
  if ((unit.empty() || unit == "b") && bytes >= 0x1p20 && bytes <= 0x1p60)
    return static_cast<std::uint64_t>(bytes);
  throw wrong_value(flag, text, "a size from 1M up, such as 4G, 512MB or 1.5GiB");
}

double parse_share(std::string_view flag, std::string_view text) {
  const bool percent = text.ends_with('%');
  const std::optional<double> number = to_number<double>(text.substr(0, text.size() - (percent ? 1 : 0)));
  if (!number || !std::isfinite(*number) || *number < 0)
    throw wrong_value(flag, text, "a share, such as 0.05 or 5%");
  return percent ? *number / 100 : *number;
}

Duration parse_duration(std::string_view flag, std::string_view text, bool may_be_zero) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<double> number = to_number<double>(text.substr(0, digits));
  const auto* unit =
      std::ranges::find(kDurationUnits, text.substr(digits), &std::pair<std::string_view, Duration>::first);
  if (number == 0 && may_be_zero && digits == text.size()) return {};
  if (number && unit != kDurationUnits.end()) {
    const double count = std::round(*number * static_cast<double>(unit->second.count()));
    if (count <= static_cast<double>(kLongestDuration.count()) && (count > 0 || may_be_zero))
      return Duration(static_cast<std::int64_t>(count));
  }
  throw wrong_value(flag, text,
                    fmt::format("a length of time{}, with one of the units ms, s, min, h, d and w, as in 7d",
                                may_be_zero ? "" : " above 0"));
}

char parse_separator(std::string_view flag, std::string_view text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return ' ';
  if (text.size() != 1 || text == "\n" || text == "\r")
    throw wrong_value(flag, text, "one character, tab or space");
  return text.front();
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", fmt::group_digits(count), count == 1 ? one : many);
}

}  // namespace freshet::cli
