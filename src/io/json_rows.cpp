#include "io/json_rows.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include "io/text.hpp"

namespace freshet::io {
namespace {

namespace json = simdjson::ondemand;

/// Keys are searched in turn, and files whose keys are data would have no end of them.
constexpr std::size_t kMaxJsonKeys = 1000;

}  // namespace

struct JsonSplitter::Parser {
  struct Field {
    std::string_view key;
    std::string_view text;
    json::json_type type;
  };

  json::parser parser;
  std::string padded;
  /// Of the last line.
  std::vector<Field> fields;
  bool keyed = false;

  /// False unless `line` is one object or array.
  bool read(std::string_view line) {
    padded.reserve(line.size() + simdjson::SIMDJSON_PADDING);
    padded.assign(line);
    fields.clear();
    keyed = line.starts_with('{');
    try {
      json::document document = parser.iterate(padded.data(), padded.size(), padded.capacity());
      if (keyed) {
        for (json::field field : document.get_object()) {
          const std::string_view key = field.unescaped_key();
          if (!add(key, field.value())) return false;
        }
      } else {
        for (json::value value : document.get_array()) {
          if (!add({}, value)) return false;
        }
      }
      // Only a document that has ended has no place.
      return document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    } catch (const simdjson::simdjson_error&) {
      return false;
    }
  }

  bool add(std::string_view key, json::value value) {
    const std::string_view token = trimmed(value.raw_json_token());
    // Python writes these, though JSON has no such numbers.
    if (is_among(token, {"NaN", "Infinity", "-Infinity"})) {
      fields.push_back({key, token == "NaN" ? "" : token, json::json_type::number});
      return true;
    }
    Field& field = fields.emplace_back(Field{key, token, value.type()});
    // A string that is no Unicode can be no id, but may stand in another place.
    if (field.type == json::json_type::string && value.get_string().get(field.text) != simdjson::SUCCESS)
      field.type = json::json_type::boolean;
    if (field.type == json::json_type::number) return is_integer(field.text) || to_number(field.text);
    if (field.type == json::json_type::null) return std::exchange(field.text, {}) == "null";
    return true;
  }
};

JsonSplitter::JsonSplitter() : parser_(std::make_unique<Parser>()) {}
JsonSplitter::~JsonSplitter() = default;

std::string JsonSplitter::split(std::string_view line, const Layout& layout, Cells& cells) {
  const std::vector<std::string>& keys = layout.header;
  if (!parser_->read(line) || parser_->keyed != layout.keyed || parser_->fields.empty()) {
    return fmt::format("{} is no JSON {} with the row's values; fix the row", shown(line),
                       layout.keyed ? "object" : "array");
  }
  cells.assign(layout.keyed ? keys.size() : parser_->fields.size());
  for (std::size_t i = 0; i < parser_->fields.size(); ++i) {
    const Parser::Field& field = parser_->fields[i];
    const std::size_t column =
        !layout.keyed || (i < keys.size() && keys[i] == field.key)
            ? i
            : static_cast<std::size_t>(std::ranges::find(keys, field.key) - keys.begin());
    if (column == cells.size()) {
      const std::string name(field.key);
      const Roles usual = usual_roles({&name, 1}, layout.vertex_list);
      const bool op = usual.op == 0 && !layout.op_is_named;
      if (op || (usual.weight == 0 && !layout.weight_is_named && layout.roles.op != kNoColumn)) {
        return fmt::format("the first rows have no key {}; pass --columns {}=KEY to read it, or {}=none",
                           shown(name), op ? "op" : "weight", op ? "op" : "weight");
      }
      continue;
    }
    const bool plain = field.type == json::json_type::string || field.type == json::json_type::number ||
                       field.type == json::json_type::null;
    if (layout.roles.has(column) && (!plain || !cells[column].empty())) {
      return fmt::format("{} must be one number or string; fix the row, or choose with --columns",
                         layout.keyed ? shown(field.key) : fmt::format("value {}", i + 1));
    }
    cells.set(column, field.text, field.type == json::json_type::string);
  }
  return {};
}

std::vector<SampleRow> JsonSplitter::sample(std::string_view head, const ColumnChoice& choice,
                                            const ReadOptions& options, const std::string& file,
                                            Layout& layout) {
  Parser parser;
  std::vector<std::string>& keys = layout.header;
  std::vector<SampleRow> rows;
  std::uint64_t number = 0;
  for (std::size_t offset = layout.preamble_bytes, bytes = 0;
       offset < head.size() && rows.size() < kSampleRows; offset += bytes) {
    const std::string_view line = trimmed(first_line(head.substr(offset)));
    bytes = line_length(head.substr(offset));
    ++number;
    if (line.empty() || layout.starts_comment(line[0])) continue;
    const bool whole = parser.read(line);
    const auto is_nested = [](const Parser::Field& field) { return field.type <= json::json_type::object; };
    const bool skippable = options.skip && line.size() > 1 && line[0] == '{' && !line.ends_with('[');
    if (rows.empty() && (whole ? std::ranges::all_of(parser.fields, is_nested) : !skippable)) {
      throw Error(
          file, number,
          "this is no row of JSON Lines; give each edge a line with its ids as plain values, as jq -c '.[]' "
          "does for an array of such, or pass --format text");
    }
    // The parser names what is wrong with any other line.
    if (!whole || (!rows.empty() && parser.keyed != layout.keyed)) continue;
    layout.keyed = parser.keyed;
    SampleRow& row = rows.emplace_back(SampleRow{
        .separator = layout.separator, .line = number, .offset = offset, .lines = 1, .bytes = bytes});
    for (const Parser::Field& field : parser.fields) {
      const std::size_t column =
          parser.keyed ? static_cast<std::size_t>(std::ranges::find(keys, field.key) - keys.begin())
                       : row.cells.size();
      if (column == kMaxJsonKeys)
        throw Error(file, number,
                    fmt::format("the rows have over {} keys or values; keep the edge's own", column));
      if (parser.keyed && column == keys.size()) keys.emplace_back(field.key);
      row.cells.resize(std::max(row.cells.size(), column + 1));
      row.cells[column] = field.text;
    }
  }
  if (!keys.empty()) choice.add_further_names(keys);
  return rows;
}

}  // namespace freshet::io
