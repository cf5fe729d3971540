#include "freshet/base/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace freshet {
namespace {

/// Levenshtein's distance, blind to letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i <= b.size(); ++i) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[i - 1]));
      const std::size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = std::exchange(row[i], best);
    }
  }
  return row.back();
}

std::string remedy(std::string_view name, std::span<const std::string> known, std::string_view advice) {
  // Two edits cover a pair of swapped letters. The start of a name is nearer than any slip.
  constexpr std::size_t kClose = 2;
  const auto distance = [&](const std::string& candidate) {
    return name.size() > kClose && candidate.starts_with(name) ? 0 : edit_distance(name, candidate);
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) <= kClose && distance(*nearest) < name.size())
    return fmt::format("did you mean {}?", *nearest);
  if (!advice.empty()) return std::string(advice);
  return known.empty() ? "there are none" : fmt::format("choose from {}", fmt::join(known, ", "));
}

}  // namespace

Error unknown_name(std::string_view kind, std::string_view name, std::span<const std::string> known,
                   std::string_view advice) {
  return Error(fmt::format("unknown {} \"{}\"; {}", kind, name, remedy(name, known, advice)),
               Error::Kind::kWrongCall);
}

}  // namespace freshet
