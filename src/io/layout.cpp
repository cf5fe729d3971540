#include "io/layout.hpp"

#include <fmt/core.h>

#include "freshet/base/error.hpp"
#include "io/formats.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

std::string separator_name(char separator) {
  switch (separator) {
    case kBlanks:
      return "space";
    case '\t':
      return "tab";
    case ',':
      return "comma";
    case ';':
      return "semicolon";
    default:
      return shown({&separator, 1});
  }
}

}  // namespace

std::string Layout::unused_names() const {
  std::string names;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (!roles.has(column) && !header[column].empty())
      names += (names.empty() ? "" : ", ") + shown(header[column]);
  }
  return names.empty() ? "" : " (unused: " + names + ")";
}

void Layout::use_weights(WeightUse use, const std::string& file) {
  if (needs_weights(use) && has_rows && (roles.weight == kNoColumn || weights == Weights::kAbsent)) {
    if (declared)
      throw Error(file, 0,
                  fmt::format("weights are needed, but this {} file has no real ones; run without them",
                              title_of(format)));
    if (time_is_last) {
      throw Error(file, 0,
                  fmt::format("weights and times are both needed, but the rows have only column {} for them; "
                              "add a column, and name both as in --columns weight={},time={}",
                              roles.time + 1, roles.time + 1, roles.time + 2));
    }
    throw Error(file, 0,
                "weights are needed, but the rows have no weight column; add one, or name it with --columns "
                "weight=COLUMN" +
                    unused_names());
  }
  const bool unused = roles.weight == kNoColumn || (use == WeightUse::kKept && weights == Weights::kText);
  weight_use = unused ? WeightUse::kIgnored : use;
}

std::string Layout::describe() const {
  if (!has_rows) return "no rows";
  const auto name = [&](std::size_t column) {
    return column < header.size() ? shown(header[column]) : fmt::format("column {}", column + 1);
  };
  const bool updates = roles.op != kNoColumn;
  const std::string_view rows =
      updates ? "updates" : (seeds != Seeds::kNone ? "seeds" : (vertex_list ? "vertices" : "edges"));
  const std::string_view direction = undirected ? "undirected " : "";
  if (declared) {
    return fmt::format("{} graph of {} vertices and {} {}edges{}", title_of(format),
                       declared->sources + (bipartite ? declared->targets : 0), declared->rows, direction,
                       weight_use == WeightUse::kIgnored ? "" : " with weights");
  }
  std::string text = format == InputFormat::kText ? "" : fmt::format("{}, ", title_of(format));
  text += !has_separator() ? std::string(rows)
                           : fmt::format("{}-separated {}{}, {} header", separator_name(separator), direction,
                                         rows, header.empty() ? "no" : "with a");
  // Whatever was skipped, the user learns where the rows start.
  if (preamble_lines > (header.empty() ? 0 : 1)) text += fmt::format(", from line {}", preamble_lines + 1);
  text += vertex_list ? fmt::format("; ids in {}", name(roles.source))
                      : fmt::format("; source in {}, target in {}", name(roles.source), name(roles.target));
  if (roles.label != kNoColumn) text += fmt::format(", labels in {}", name(roles.label));
  if (updates) text += fmt::format(", operation in {}", name(roles.op));
  if (weight_use != WeightUse::kIgnored && roles.weight != roles.time &&
      (roles.weight < width || (seeds == Seeds::kWeighted && header.empty() && weights != Weights::kAbsent)))
    text += fmt::format(", weight in {}", name(roles.weight));
  if (timed) text += fmt::format(", time in {}", name(roles.time));
  // Parquet's own times have no spelling.
  if (timed && (format != InputFormat::kParquet || time_format.unit)) text += " as " + time_format.describe();
  if (!real_id.empty())
    text += fmt::format("; the id {} is text, and not the vertex {}", real_id,
                        real_id.substr(0, real_id.size() - 2));
  return text;
}

InputShape Layout::shape() const {
  InputShape shape{.format = std::string(title_of(format))};
  if (!has_rows) return shape;
  if (has_separator()) shape.separator = separator_name(separator);
  for (std::size_t i = 0; i < std::max(width, roles.id_width()); ++i) {
    const bool time = i >= roles.time && i - roles.time < roles.time_width;
    shape.columns.push_back(
        {i < header.size() ? header[i] : "", i == roles.source   ? (vertex_list ? "vertex" : "src")
                                             : i == roles.target ? "dst"
                                             : i == roles.op     ? "op"
                                             : time              ? "time"
                                             : i == roles.weight && weights != Weights::kText ? "weight"
                                                                                              : ""});
  }
  return shape;
}

}  // namespace freshet::io
