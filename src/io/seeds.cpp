// Seeds are recognised and parsed like any input, but row by row, so that each keeps its line.

#include "io/seeds.hpp"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <unordered_map>

#include "freshet/base/error.hpp"
#include "io/chunks.hpp"
#include "io/folder_source.hpp"
#include "io/row_parser.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

std::string whole_text(Input& input) {
  std::string text;
  const std::unique_ptr<ChunkReader> reader = read_chunks(input, kChunkBytes);
  for (Chunk chunk; reader->claim(chunk, true);) {
    reader->load(chunk);
    text += chunk.text();
    // A row without an end is not read on for ever; the parser refuses it.
    if (chunk.text().size() > kMaxRowBytes && !is_line_end(text.back())) break;
  }
  return text;
}

class SeedReader {
 public:
  SeedReader(Seeds kind, const std::optional<std::string>& comments, FunctionRef<void(const Seed&)> take)
      : kind_(kind), options_{.comments = comments, .vertex_list = true}, take_(take) {}

  void read(const std::string& path) {
    Input input(path);
    const std::string text = whole_text(input);
    seed_.file = input.name();
    Layout layout = recognise(text, true, seed_.file, options_, kind_).value();
    if (layout.roles.weight != kNoColumn) layout.weight_use = WeightUse::kNonNegative;
    if (description_.empty() && layout.has_rows) description_ = layout.describe();

    RowParser parser(layout);
    std::uint64_t lines = layout.preamble_lines;
    for (std::size_t offset = layout.preamble_bytes; offset < text.size(); offset += parser.bytes()) {
      seed_.line = lines + 1;
      const RowParser::Outcome outcome = parser.parse(std::string_view(text).substr(offset));
      if (outcome == RowParser::Outcome::kOpenQuote) refuse(std::string(kUnclosedQuote));
      if (outcome == RowParser::Outcome::kFault) refuse(parser.fault());
      if (outcome == RowParser::Outcome::kRow) accept(parser.row());
      lines += parser.lines();
    }
    seed_.line = std::max<std::uint64_t>(lines, 1);
  }

  /// How the seeds in `path` were read. Throws if there were none.
  std::string finish(const std::string& path) {
    if (seed_.file.empty()) seed_.file = path;
    if (!any_)
      refuse(kind_ == Seeds::kLabelled ? "names no vertex; list an id and its label on each line"
                                       : "names no vertex; list one id on each line");
    return fmt::format("{}: {}", path == "-" ? seed_.file : path, description_);
  }

 private:
  void accept(const RowParser::Row& row) {
    any_ = true;
    seed_.id = row.source.to_string();
    seed_.weight = std::isnan(row.weight) ? 1 : row.weight;
    seed_.label = row.label;
    if (kind_ != Seeds::kLabelled) return take_(seed_);
    const auto [entry, is_new] = labelled_.try_emplace(seed_.id, seed_);
    if (is_new) return take_(seed_);
    const Seed& earlier = entry->second;
    if (earlier.label == seed_.label) return;
    refuse(fmt::format("vertex {} has the label {}, but {} on line {}{}; give it one label", shown(seed_.id),
                       shown(seed_.label), shown(earlier.label), earlier.line,
                       earlier.file == seed_.file ? "" : " of " + earlier.file));
  }

  [[noreturn]] void refuse(const std::string& cause) const { throw Error(seed_.file, seed_.line, cause); }

  Seeds kind_;
  ReadOptions options_;
  FunctionRef<void(const Seed&)> take_;
  /// The row at hand.
  Seed seed_;
  bool any_ = false;
  std::string description_;
  std::unordered_map<std::string, Seed> labelled_;
};

}  // namespace

std::string read_seeds(const std::string& path, Seeds kind, const std::optional<std::string>& comments,
                       FunctionRef<void(const Seed&)> take) {
  SeedReader reader(kind, comments, take);
  std::error_code ignored;  // opening the file reports it
  const bool folder = path != "-" && std::filesystem::is_directory(path, ignored);
  for (const std::string& part : folder ? list_parts(path) : std::vector{path}) reader.read(part);
  return reader.finish(path);
}

}  // namespace freshet::io
