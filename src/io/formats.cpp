#include "io/formats.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "io/columns.hpp"
#include "io/neighbour_lists.hpp"
#include "io/sample.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

std::string reopening_advice(InputFormat format) {
  if (format == InputFormat::kParquet)
    return "Parquet is read from its end, so it cannot come from a pipe or be followed; name a finished file";
  if (format == InputFormat::kText) return "its rows are updates; drop --format, or give the graph as --base";
  return fmt::format("this is {}, which on a pipe takes --format {}, and cannot be followed",
                     title_of(format), name_of(format));
}

[[noreturn]] void refuse_format(std::string_view format, const std::string& file,
                                const ReadOptions& options) {
  throw Error(file, 0,
              fmt::format("Freshet does not read {} files; convert this one to text with {} on each line",
                          format, options.vertex_list ? "a vertex" : "an edge"));
}

void refuse_binary(std::string_view head, const std::string& file, const ReadOptions& options) {
  const std::string_view start = head.substr(0, 512);
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") ||
      (start.size() > 3 && ((start[0] == 0) != (start[1] == 0)) && (start[0] == 0) == (start[2] == 0) &&
       (start[1] == 0) == (start[3] == 0)))
    throw Error(file, 0,
                "the text is in UTF-16; save it as UTF-8, or convert it with iconv -f UTF-16 -t UTF-8");
  if (start.starts_with("PAR1\x15")) throw OtherFormat(file, InputFormat::kParquet);
  if (first_line(start).find('\0') != std::string::npos) refuse_format("binary", file, options);
}

bool is_dimacs(std::string_view head) {
  const Cells words = words_of(past_comments(head, "c"));
  return words.size() == 4 && words[0] == "p" &&
         is_among(words[1], {"sp", "edge", "edges", "col", "max", "min", "asn"}) && is_integer(words[2]) &&
         is_integer(words[3]);
}

bool is_json(std::string_view line) {
  if (!line.starts_with('{') && !line.starts_with('[')) return false;
  const std::string_view rest = trimmed(line.substr(1));
  return rest.empty() || rest.find_first_of("\"{[") == 0 ||
         (line.front() == '[' && line.find(']') + 2 >= line.size() && line.find(',') != std::string::npos);
}

/// The name of a format that we have no reader for, if its first `line` or its `suffix` shows one.
std::string_view unread_format(std::string_view line, std::string_view suffix) {
  const Cells words = words_of(line);
  if (line.starts_with("<?xml") || line.starts_with("<graphml") || line.starts_with("<gexf")) return "XML";
  if (line.starts_with("<!doctype") || line.starts_with("<html")) return "HTML";
  if (is_among(words[0], {"*vertices", "*network"})) return "Pajek";
  if (line == "graph [" || line.starts_with("creator \"") || suffix == ".gml") return "GML";
  if (is_among(words[0], {"graph", "digraph", "strict"}) && line.find('{') != std::string::npos) return "DOT";
  return line.starts_with("/* created by") || is_among(suffix, {".dot", ".gv"}) ? "DOT" : "";
}

InputFormat guess_format(std::string_view head, bool complete, const std::string& file,
                         const ReadOptions& options) {
  const std::string banner = lowered(first_line(past_comments(head, "")));
  if (banner.starts_with("%%matrixmarket") || banner.starts_with("%matrixmarket"))
    return InputFormat::kMatrixMarket;
  if (!konect_declaration(head).empty()) return InputFormat::kKonect;
  if (is_dimacs(head)) return InputFormat::kDimacs;

  const std::string line = lowered(trimmed(first_line(past_comments(head, "#%"))));
  if (is_json(line) && !options.separator) return InputFormat::kJsonLines;
  if (is_among(words_of(line)[0], {"adjacencygraph", "weightedadjacencygraph"})) return InputFormat::kLigra;
  // Whoever counts the columns has looked at the file, and knows better than its suffix.
  const std::string suffix =
      options.vertex_list || ColumnChoice(options.columns).places_ids() ? "" : suffix_of(file);
  if (const std::string_view name = unread_format(line, suffix); !name.empty())
    refuse_format(name, file, options);
  if (options.vertex_list || starts_with_update(head)) return InputFormat::kText;
  if (suffix == ".adjlist") return InputFormat::kAdjacency;
  if (const Cells words = words_of(line); suffix == ".mtx" && words.size() == 3 && is_integer(words[0]))
    throw Error(file, 0,
                "without Matrix Market's banner, the first row could be the matrix's size or an edge; pass "
                "--format mtx or --format text");
  return tell_neighbour_lists(head, complete, is_among(suffix, {".graph", ".metis"}), file);
}

}  // namespace

OtherFormat::OtherFormat(const std::string& file, InputFormat format)
    : Error(file, 0, reopening_advice(format)), format_(format) {}

std::string_view title_of(InputFormat format) {
  constexpr std::array<std::string_view, 9> kTitles{"text",       "KONECT", "Matrix Market",   "DIMACS",
                                                    "JSON Lines", "METIS",  "adjacency lists", "Ligra",
                                                    "Parquet"};
  return kTitles.at(static_cast<std::size_t>(format));
}

std::string_view name_of(InputFormat format) {
  return std::ranges::find(kInputFormatNames, format, [](auto named) { return named.second; })->first;
}

bool has_fixed_columns(InputFormat format) {
  return format != InputFormat::kText && format != InputFormat::kKonect &&
         format != InputFormat::kJsonLines && format != InputFormat::kParquet;
}

void check_fixed_columns(InputFormat format, const std::string& file, const ReadOptions& options) {
  if (options.times == TimeUse::kNeeded) {
    throw Error(
        file, 0,
        fmt::format("times are needed, but there are none in {}; give a list of edges with a time column",
                    title_of(format)));
  }
  if (ColumnChoice(options.columns).places_ids()) {
    throw Error(
        file, 0,
        fmt::format(
            "--columns places the ids, but {} has them in fixed places; drop that, or pass --format text",
            title_of(format)));
  }
}

bool has_text_rows(InputFormat format) { return format <= InputFormat::kJsonLines; }

InputFormat tell_format(std::string_view head, bool complete, const std::string& file,
                        const ReadOptions& options) {
  refuse_binary(head, file, options);
  InputFormat format = options.format ? *options.format : guess_format(head, complete, file, options);
  const bool declared = format == InputFormat::kDimacs && is_dimacs(head);
  if (options.format && !declared && starts_with_update(head)) format = InputFormat::kText;
  if (options.vertex_list && !(format == InputFormat::kText || format == InputFormat::kJsonLines))
    throw Error(
        file, 0,
        fmt::format("this is {}, and no list of vertices; give one id on each line", title_of(format)));
  if (!has_text_rows(format)) throw OtherFormat(file, format);
  return format;
}

bool starts_with_update(std::string_view head) { return starts_with_op(words_of(past_comments(head, "#%"))); }

std::string suffix_of(const std::string& file) {
  const std::filesystem::path path = lowered(file);
  return (is_packing_suffix(path.extension().string()) ? path.stem() : path).extension().string();
}

std::vector<std::string> konect_declaration(std::string_view head) {
  if (!head.starts_with('%')) return {};
  const std::string line = lowered(first_line(head.substr(1)));
  const Cells words = words_of(line);
  if (words.size() > 2 || !is_among(words[0], {"sym", "asym", "bip"})) return {};
  return {std::string(words[0]), std::string(words[1])};
}

}  // namespace freshet::io
