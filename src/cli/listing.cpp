#include "cli/listing.hpp"

#include <fmt/core.h>

namespace freshet::cli {
namespace {

std::string entry(const Description& description) {
  std::string text = fmt::format("{}: {}\n  {}\n", description.name, description.help, description.follows);
  const auto add_row = [&](const std::string& name, const std::string& help) {
    text += fmt::format("    {:<16} {}\n", name, help);
  };
  if (!description.parameters.empty()) text += "  Parameters\n";
  for (const Parameter& parameter : description.parameters)
    add_row(fmt::format("--{} {}", parameter.name, placeholder(parameter)), parameter_help(parameter));
  text += "  Columns\n";
  for (const ColumnDescription& column : description.columns) add_row(column.name, column.help);
  return text;
}

}  // namespace

std::string placeholder(const Parameter& parameter) {
  if (std::holds_alternative<bool>(parameter.fallback)) return "";
  if (std::holds_alternative<VertexList>(parameter.fallback)) return "FILE";
  return std::holds_alternative<double>(parameter.fallback) ? "X" : "N";
}

std::string parameter_help(const Parameter& parameter) {
  const auto with_default = [&](auto number) {
    return fmt::format("{}; {} (default: {})", parameter.help, parameter.allowed(), number);
  };
  if (const auto* real = std::get_if<double>(&parameter.fallback)) return with_default(*real);
  if (const auto* whole = std::get_if<std::int64_t>(&parameter.fallback)) return with_default(*whole);
  if (std::holds_alternative<bool>(parameter.fallback)) return parameter.help;
  return parameter.help + "; one id a line, with or without a weight";
}

std::string list_algorithms(const Catalog& catalog, const std::string& name) {
  if (!name.empty()) return entry(find_algorithm(catalog, name));
  std::string text;
  for (const Description& description : catalog)
    text.append(text.empty() ? "" : "\n").append(entry(description));
  return text;
}

}  // namespace freshet::cli
