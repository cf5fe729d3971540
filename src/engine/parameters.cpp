#include "freshet/engine/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "freshet/base/error.hpp"
#include "freshet/base/spelling.hpp"

namespace freshet {
namespace {

bool suits(const Parameter& parameter, const Value& value) {
  const auto in_range = [&](double number) { return number >= parameter.least && number <= parameter.most; };
  if (value.index() != parameter.fallback.index()) return false;
  if (const auto* real = std::get_if<double>(&value)) return in_range(*real);
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return in_range(static_cast<double>(*whole));
  if (const auto* vertex = std::get_if<VertexName>(&value)) return !vertex->id.empty();
  if (const auto* list = std::get_if<VertexList>(&value))
    return std::ranges::none_of(*list, [](const WeightedId& vertex) { return vertex.id.empty(); });
  if (const auto* list = std::get_if<LabelList>(&value))
    return std::ranges::none_of(
        *list, [](const LabelledId& vertex) { return vertex.id.empty() || vertex.label.empty(); });
  return true;
}

/// `value` in the type of `parameter`, if it is another way to write one.
Value converted(const Parameter& parameter, Value value) {
  const auto* whole = std::get_if<std::int64_t>(&value);
  if (whole != nullptr && std::holds_alternative<double>(parameter.fallback))
    return static_cast<double>(*whole);
  if (std::holds_alternative<VertexName>(parameter.fallback)) {
    if (whole != nullptr) return VertexName{std::to_string(*whole)};
    if (const auto* text = std::get_if<std::string>(&value)) return VertexName{*text};
  }
  return value;
}

}  // namespace

std::string Parameter::allowed() const {
  if (std::holds_alternative<bool>(fallback)) return "true or false";
  if (std::holds_alternative<VertexList>(fallback)) return "a list of vertices";
  if (std::holds_alternative<LabelList>(fallback)) return "a list of vertices, each with a label";
  if (std::holds_alternative<VertexName>(fallback)) return "the id of a vertex";
  if (std::holds_alternative<std::string>(fallback))
    return fmt::format("one of {}", fmt::join(choices, ", "));
  std::string text = std::holds_alternative<double>(fallback) ? "a number" : "a whole number";
  if (std::isfinite(least)) text += fmt::format(" from {}", least);
  if (std::isfinite(most)) text += fmt::format(" {} {}", std::isfinite(least) ? "to" : "up to", most);
  return text;
}

Arguments::Arguments(std::span<const Parameter> parameters)
    : parameters_(parameters.begin(), parameters.end()), given_(parameters.size()) {
  for (const Parameter& parameter : parameters) values_.push_back(parameter.fallback);
}

Arguments& Arguments::set(std::string_view name, Value value) {
  const std::size_t i = position(name);
  const Parameter& parameter = parameters_[i];
  value = converted(parameter, std::move(value));
  if (!suits(parameter, value))
    throw Error(fmt::format("{} must be {}", name, parameter.allowed()), Error::Kind::kWrongCall);
  const auto* choice = std::get_if<std::string>(&value);
  if (choice != nullptr && std::ranges::count(parameter.choices, *choice) == 0)
    throw unknown_name("value of " + parameter.name, *choice, parameter.choices);
  values_[i] = std::move(value);
  given_[i] = true;
  return *this;
}

const Parameter* Arguments::missing() const {
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    if (parameters_[i].presence == Presence::kRequired && !given_[i]) return &parameters_[i];
  }
  return nullptr;
}

const Value& Arguments::operator[](std::string_view name) const { return values_[position(name)]; }

std::size_t Arguments::position(std::string_view name) const {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters_) {
    if (parameter.name == name) return names.size();
    names.push_back(parameter.name);
  }
  throw unknown_name("parameter", name, names);
}

}  // namespace freshet
