#include "io/size_lines.hpp"

#include <fmt/core.h>

#include "io/declared_vertices.hpp"
#include "io/formats.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

/// As in `%%MatrixMarket matrix coordinate real symmetric`. Without one, all is taken to be general.
void read_banner(std::string_view text, const std::string& file, Layout& layout) {
  const std::string banner = lowered(first_line(past_comments(text, "")));
  const Cells words = banner.find("matrixmarket") == std::string::npos ? Cells() : words_of(banner);
  const bool known =
      words[1] == "matrix" && words[2] == "coordinate" &&
      is_among(words[3], {"real", "double", "integer", "unsigned-integer", "pattern", "complex"}) &&
      is_among(words[4], {"general", "symmetric", "skew-symmetric", "hermitian"});
  if (words.size() != 0 && !known) {
    throw Error(
        file, 1,
        "a graph's Matrix Market banner is like \"%%MatrixMarket matrix coordinate real general\"; save "
        "the matrix as a sparse one");
  }
  layout.undirected = known && words[4] != "general";
  layout.header = {"row", "column", "value"};
  if (words[3] == "complex") layout.header.emplace_back("imaginary part");
  if (words[3] == "pattern") layout.header.pop_back();
  layout.roles = {.source = 0, .target = 1};
  // No one weight stands for a complex value, or for both of an opposite pair.
  if (layout.header.size() == 3 && words[4] != "skew-symmetric") layout.roles.weight = 2;
}

/// As in `p sp 3353 8870`.
void read_problem(const Cells& words, Layout& layout) {
  layout.undirected = is_among(words[1], {"edge", "edges", "col"});
  layout.tag = layout.undirected ? "e" : "a";
  layout.header = {std::string(layout.tag), "from", "to", "weight"};
  layout.roles = {.source = 1, .target = 2, .weight = 3};
}

}  // namespace

bool read_size_line(std::string_view head, bool complete, const std::string& file, Layout& layout) {
  const bool matrix = layout.format == InputFormat::kMatrixMarket;
  // DIMACS has lines about vertices, such as the ends of a flow.
  layout.comments = matrix ? "%" : "cn";
  layout.comments_chosen = layout.has_rows = true;
  if (matrix) read_banner(head.substr(layout.preamble_bytes), file, layout);
  const std::string_view rest = past_comments(head.substr(layout.preamble_bytes), layout.comments);
  if (rest.empty() && !complete) return false;
  const std::size_t end = head.size() - rest.size() + line_length(rest);
  for (; layout.preamble_bytes < end; ++layout.preamble_lines)
    layout.preamble_bytes += line_length(head.substr(layout.preamble_bytes));

  const Cells words = words_of(rest);
  const auto count = [&](std::size_t i) {
    const Id number(words[i]);
    if (number.type() == IdType::kUnsigned && (matrix ? words.size() == 3 : words[0] == "p"))
      return number.word();
    throw Error(file, layout.preamble_lines,
                fmt::format("{} needs the line \"{}\" here; add it, or pass --format text",
                            title_of(layout.format), matrix ? "ROWS COLUMNS ENTRIES" : "p sp VERTICES ARCS"));
  };
  const DeclaredSize size =
      matrix ? DeclaredSize{count(0), count(1), count(2)} : DeclaredSize{count(2), count(2), count(3)};
  if (!matrix) read_problem(words, layout);
  layout.width = layout.header.size();
  layout.declared = size;
  layout.bipartite = size.sources != size.targets;
  layout.undirected |= layout.bipartite;
  check_declared_vertices(size.sources, layout.bipartite ? size.targets : 0, file, layout.preamble_lines);
  return true;
}

}  // namespace freshet::io
