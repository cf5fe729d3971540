#include "freshet/engine/description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <type_traits>

#include "freshet/base/spelling.hpp"
#include "freshet/engine/tables.hpp"

namespace freshet {

Parameter weighted_parameter() { return {"weighted", "use the weights of the edges", false}; }

Needs needs_weights_if_asked(const Arguments& arguments) {
  return {.weights = arguments.get<bool>("weighted") ? WeightUse::kNonNegative : WeightUse::kIgnored};
}

Difference compare_exactly(const Comparison& comparison) { return compare_within(comparison, 0, 0); }

Difference compare_within(const Comparison& comparison, double relative, double absolute) {
  const auto matches = [&]<class T>(T value, T right) {
    if constexpr (std::is_same_v<T, double>) {
      if (std::isfinite(right)) return std::abs(value - right) <= relative * std::abs(right) + absolute;
    }
    return value == right;
  };
  for (std::size_t c = 0; c < comparison.expected.columns.size(); ++c) {
    const Column& actual = comparison.actual.columns[c];
    const Column& expected = comparison.expected.columns[c];
    const auto first_difference = [&](const auto& values) {
      const auto& right = std::get<std::decay_t<decltype(values)>>(expected.values);
      std::size_t row = 0;
      while (row < values.size() && matches(values[row], right[row])) ++row;
      return row;
    };
    const std::size_t row = std::visit(first_difference, actual.values);
    if (row == actual.size()) continue;
    return fmt::format("vertex {} has {} {}, and should have {}", comparison.ids[row].to_string(),
                       actual.name, cell_text(actual, row), cell_text(expected, row));
  }
  return std::nullopt;
}

Difference compare_figure(const Comparison& comparison, std::string_view name, std::uint64_t expected) {
  const auto figure = std::ranges::find(comparison.figures, name, &Figure::name);
  if (figure == comparison.figures.end()) return fmt::format("the figure \"{}\" is missing", name);
  const std::uint64_t actual = std::get<std::uint64_t>(figure->value);
  if (actual == expected) return std::nullopt;
  return fmt::format("the figure \"{}\" is {}, and should be {}", name, actual, expected);
}

Difference compare_groups(const Comparison& comparison, std::string_view plural) {
  if (Difference difference = compare_exactly(comparison)) return difference;
  const auto& labels = std::get<IdColumn>(comparison.expected.columns[0].values);
  std::map<Id, std::uint64_t> sizes;
  std::uint64_t largest = 0;
  for (std::size_t row = 0; row < labels.size(); ++row) largest = std::max(largest, ++sizes[labels[row]]);
  if (Difference difference = compare_figure(comparison, plural, sizes.size())) return difference;
  return compare_figure(comparison, "largest", largest);
}

const Description& find_algorithm(const Catalog& catalog, std::string_view name) {
  std::vector<std::string> names;
  for (const Description& description : catalog) {
    if (description.name == name) return description;
    names.push_back(description.name);
  }
  throw unknown_name("algorithm", name, names);
}

}  // namespace freshet
