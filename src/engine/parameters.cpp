#include "freshet/engine/parameters.hpp"

#include <fmt/core.h>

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
  return true;
}

}  // namespace

std::string Parameter::allowed() const {
  if (std::holds_alternative<bool>(fallback)) return "true or false";
  if (std::holds_alternative<VertexList>(fallback)) return "a list of vertices";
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
  if (std::holds_alternative<std::int64_t>(value) && std::holds_alternative<double>(values_[i]))
    value = static_cast<double>(std::get<std::int64_t>(value));
  if (!suits(parameters_[i], value))
    throw Error(fmt::format("{} must be {}", name, parameters_[i].allowed()), Error::Kind::kWrongCall);
  values_[i] = std::move(value);
  given_[i] = true;
  return *this;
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
