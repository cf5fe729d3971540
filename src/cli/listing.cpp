#include "cli/listing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace freshet::cli {
namespace {

constexpr std::size_t kLeastNameWidth = 15;

/// What a parameter takes, where its placeholder does not say.
std::string form(const Parameter& parameter) {
  const Value& kind = parameter.fallback;
  if (std::holds_alternative<VertexList>(kind)) return "; one id a line, with or without a weight";
  if (std::holds_alternative<LabelList>(kind)) return "; an id and its label on each line";
  const bool number = std::holds_alternative<double>(kind) || std::holds_alternative<std::int64_t>(kind);
  return number ? "; " + parameter.allowed() : "";
}

/// Empty for a switch or a list.
std::string value_text(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) return fmt::to_string(*real);
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return fmt::to_string(*whole);
  if (const auto* choice = std::get_if<std::string>(&value)) return *choice;
  const auto* vertex = std::get_if<VertexName>(&value);
  return vertex != nullptr ? vertex->id : "";
}

std::string entry(const Description& description) {
  std::string text = fmt::format("{}: {}\n  {}\n", description.name, description.help, description.follows);
  std::size_t width = kLeastNameWidth;
  for (const Parameter& parameter : description.parameters) width = std::max(width, usage(parameter).size());
  const auto add_row = [&](const std::string& name, const std::string& help) {
    text += fmt::format("    {:<{}}  {}\n", name, width, help);
  };
  if (!description.parameters.empty()) text += "  Parameters\n";
  for (const Parameter& parameter : description.parameters)
    add_row(usage(parameter), parameter_help(parameter));
  text += "  Columns\n";
  for (const ColumnDescription& column : description.columns) add_row(column.name, column.help);
  return text;
}

}  // namespace

std::string placeholder(const Parameter& parameter) {
  const Value& kind = parameter.fallback;
  if (std::holds_alternative<bool>(kind)) return "";
  if (std::holds_alternative<std::string>(kind)) return fmt::to_string(fmt::join(parameter.choices, "|"));
  if (std::holds_alternative<VertexName>(kind)) return "ID";
  if (std::holds_alternative<VertexList>(kind) || std::holds_alternative<LabelList>(kind)) return "FILE";
  return std::holds_alternative<double>(kind) ? "X" : "N";
}

std::string usage(const Parameter& parameter) {
  const std::string value = placeholder(parameter);
  return fmt::format("--{}{}{}", parameter.name, value.empty() ? "" : " ", value);
}

std::string parameter_help(const Parameter& parameter) {
  std::string help = parameter.help + form(parameter);
  if (parameter.presence == Presence::kRequired) return help + " (required)";
  const std::string fallback = value_text(parameter.fallback);
  if (parameter.presence == Presence::kOptional || fallback.empty()) return help;
  return fmt::format("{} (default: {})", help, fallback);
}

std::string list_algorithms(const Catalog& catalog, const std::string& name) {
  if (!name.empty()) return entry(find_algorithm(catalog, name));
  std::string text;
  for (const Description& description : catalog)
    text.append(text.empty() ? "" : "\n").append(entry(description));
  return text;
}

}  // namespace freshet::cli
