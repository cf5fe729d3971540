#pragma once

// The values of flags. Each parser throws a `kWrongCall` that names the flag and says what it takes.

#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/base/spelling.hpp"
#include "freshet/base/time.hpp"

namespace freshet::cli {

inline Error wrong_call(const std::string& cause) { return Error(cause, Error::Kind::kWrongCall); }

/// The error for a `flag` that was given `text`, and takes what is `allowed`.
Error wrong_value(std::string_view flag, std::string_view text, std::string_view allowed);

/// The number that is all of `text`, if it is one.
template <class Number>
std::optional<Number> to_number(std::string_view text) {
  Number number{};
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// A whole number, such as `1000`, `500k` or `1.5M`.
std::uint64_t parse_count(std::string_view flag, std::string_view text, std::uint64_t least,
                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max());
/// Bytes, from a mebibyte up. `4G` and `4GiB` count in powers of 1024, and `4GB` in powers of 1000.
std::uint64_t parse_size(std::string_view flag, std::string_view text);
/// A share that is not negative, such as `0.01` or `1%`.
double parse_share(std::string_view flag, std::string_view text);
/// A number and its unit, such as `7d` or `1.5h`. Throws for 0 unless it `may_be_zero`.
Duration parse_duration(std::string_view flag, std::string_view text, bool may_be_zero);
/// One character, or `tab`, `\t` or `space`.
char parse_separator(std::string_view flag, std::string_view text);

/// The value of the pair in `choices` whose name is `text`.
template <class Choices>
auto parse_choice(std::string_view kind, std::string_view text, const Choices& choices) {
  std::vector<std::string> names;
  for (const auto& [name, value] : choices) {
    if (name == text) return value;
    names.emplace_back(name);
  }
  throw unknown_name(kind, text, names);
}

/// As in: 1,204 rows.
std::string counted(std::uint64_t count, std::string_view one, std::string_view many);

}  // namespace freshet::cli
