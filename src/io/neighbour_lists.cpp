#include "io/neighbour_lists.hpp"

#include <map>
#include <set>
#include <vector>

#include "io/sample.hpp"

namespace freshet::io {
namespace {

using Numbers = std::vector<std::uint64_t>;

/// The first lines that are no comments, blank ones too.
struct NumberLines {
  std::vector<Numbers> lines;
  /// They are all that the input has.
  bool complete = false;

  /// Stops at a line that holds anything but unsigned integers.
  NumberLines(std::string_view head, bool whole) {
    for (head = past_comments(head, "#%"); !head.empty() && lines.size() < kSampleRows;
         head.remove_prefix(line_length(head))) {
      if (head.starts_with('#') || head.starts_with('%')) continue;
      const Cells words = words_of(head);
      Numbers numbers;
      for (std::size_t i = 0; i < words.size(); ++i) {
        const Id word(words[i]);
        if (word.type() != IdType::kUnsigned) return;
        numbers.push_back(word.word());
      }
      lines.push_back(std::move(numbers));
    }
    complete = whole && head.empty();
  }
};

/// The counts of vertices and edges, and then each vertex's neighbours, who list it in turn. Where every
/// vertex has two, that is also an edge list, and only the file's name can tell.
bool is_metis(const NumberLines& sample) {
  const std::vector<Numbers>& lines = sample.lines;
  const std::uint64_t vertices = lines[0][0];
  const std::uint64_t format = lines[0].size() > 2 ? lines[0][2] : 0;
  if (format > 1 || lines.size() - 1 > vertices) return false;
  std::set<std::pair<std::uint64_t, std::uint64_t>> seen;
  std::uint64_t neighbours = 0;
  bool ragged = false;
  for (std::uint64_t v = 1; v < lines.size(); ++v) {
    ragged |= lines[v].size() != lines[0].size();
    for (std::size_t i = 0; i < lines[v].size(); i += 1 + format, ++neighbours) {
      if (lines[v][i] == 0 || lines[v][i] > vertices) return false;
      if (lines[v][i] < lines.size()) seen.emplace(v, lines[v][i]);
    }
  }
  const bool mutual = std::ranges::all_of(seen, [&](auto edge) {
    return seen.contains({edge.second, edge.first});
  });
  if (sample.complete)
    return ragged && mutual && lines.size() - 1 == vertices && neighbours == 2 * lines[0][1];
  // Without any edge among the first vertices, lines of many lengths must do as the sign.
  std::set<std::size_t> widths;
  for (const Numbers& line : lines) widths.insert(line.size());
  return ragged && mutual && lines.size() == kSampleRows && (!seen.empty() || widths.size() > 4);
}

enum class Likeness : std::uint8_t { kNone, kPossible, kCertain };

/// In adjacency lists, no two lines start alike, their lengths vary, and all their numbers are vertices.
Likeness likeness_to_adjacency(const NumberLines& sample) {
  std::set<std::uint64_t> heads;
  std::map<std::size_t, std::size_t> widths;
  std::uint64_t highest_id = 0;
  for (const Numbers& line : sample.lines) {
    if (line.empty()) continue;
    if (!heads.insert(line[0]).second) return Likeness::kNone;
    ++widths[line.size()];
    highest_id = std::max({highest_id, line[0], line[line.size() > 1 ? 1 : 0]});
  }
  if (heads.size() < 3 || widths.size() < 2 || widths.rbegin()->first < 3) return Likeness::kNone;

  std::size_t further = 0;
  std::size_t too_high = 0;
  for (const Numbers& line : sample.lines) {
    for (std::size_t i = 2; i < line.size(); ++i, ++further) too_high += line[i] > highest_id ? 1 : 0;
  }
  if (sample.complete && 5 * too_high > further) return Likeness::kNone;
  if (widths.begin()->first >= 2 && widths.rbegin()->first <= 2 + kFurtherColumns) return Likeness::kPossible;
  // A few odd lines among like ones are an edge list's faults, which its parser names.
  const bool varied =
      std::ranges::all_of(widths, [&](auto width) { return 4 * width.second <= 3 * heads.size(); });
  return !varied ? Likeness::kNone : widths.size() > 2 ? Likeness::kCertain : Likeness::kPossible;
}

}  // namespace

InputFormat tell_neighbour_lists(std::string_view head, bool complete, bool named_metis,
                                 const std::string& file) {
  const NumberLines sample(head, complete);
  if (sample.lines.empty()) return InputFormat::kText;
  const std::size_t counts = sample.lines[0].size();
  if (counts >= 2 && counts <= 4 && (named_metis || is_metis(sample))) return InputFormat::kMetis;
  const Likeness likeness = likeness_to_adjacency(sample);
  if (likeness == Likeness::kPossible) {
    throw Doubt(file, 0,
                "the lines could be vertices with their neighbours, or edges with weights and times; pass "
                "--format adjacency or --format text");
  }
  return likeness == Likeness::kCertain ? InputFormat::kAdjacency : InputFormat::kText;
}

}  // namespace freshet::io
