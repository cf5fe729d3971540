#include "io/neighbour_lists.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <vector>

#include "io/formats.hpp"
#include "io/metis_header.hpp"
#include "io/sample.hpp"

namespace freshet::io {
namespace {

using Numbers = std::vector<std::uint64_t>;
using Links = std::set<std::pair<std::uint64_t, std::uint64_t>>;

enum class Likeness : std::uint8_t { kUnlike, kPossible, kCertain };

/// The first lines of `head` that are no comments, blank ones too. It stops at one that holds anything but
/// unsigned integers.
struct NumberLines {
  std::vector<Numbers> lines;
  /// They are all that the input has.
  bool complete = false;

  NumberLines(std::string_view head, bool whole) {
    for (; !head.empty() && lines.size() < kSampleRows; head.remove_prefix(line_length(head))) {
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

bool are_mutual(const Links& links) {
  return std::ranges::all_of(links, [&](auto link) { return links.contains({link.second, link.first}); });
}

/// Under its header, METIS has each vertex's neighbours, who list it in turn.
Likeness likeness_to_metis(const MetisHeader& header, const NumberLines& sample) {
  std::span<const Numbers> lines = sample.lines;
  while (lines.size() > header.vertices && lines.back().empty()) lines = lines.first(lines.size() - 1);
  if (lines.size() > header.vertices || lines.size() < 3) return Likeness::kUnlike;
  Links links;
  std::set<std::size_t> widths;
  std::uint64_t neighbours = 0;
  for (std::uint64_t v = 1; v <= lines.size(); ++v) {
    const Numbers& line = lines[v - 1];
    if (!header.fits(line.size())) return Likeness::kUnlike;
    widths.insert(line.size());
    for (std::size_t i = header.skipped; i < line.size(); i += header.stride, ++neighbours) {
      if (line[i] == 0 || line[i] > header.vertices) return Likeness::kUnlike;
      if (line[i] <= lines.size() && line[i] != v) links.emplace(v, line[i]);
    }
  }
  // Where all lines have two numbers, they are as good an edge list.
  const bool pairs = std::ranges::all_of(widths, [](std::size_t width) { return width == 2 || width == 0; });
  if (!are_mutual(links)) return Likeness::kUnlike;
  if (lines.size() == header.vertices || sample.complete) {
    if (lines.size() != header.vertices || neighbours != 2 * header.edges) return Likeness::kUnlike;
    return pairs ? Likeness::kPossible : Likeness::kCertain;
  }
  // Among the first vertices of a large graph there may be no edge, and then the lengths must do as the sign.
  constexpr std::size_t kTellingLinks = 8;
  if (links.size() < kTellingLinks && widths.size() <= 4) return Likeness::kUnlike;
  return pairs || lines.size() < kSampleRows ? Likeness::kPossible : Likeness::kCertain;
}

/// In adjacency lists, no two lines start alike, their lengths vary, and all their numbers are vertices.
Likeness likeness_to_adjacency(const NumberLines& sample) {
  Numbers heads;
  std::map<std::size_t, std::size_t> widths;
  Links links;
  bool sorted = true;
  for (const Numbers& line : sample.lines) {
    if (line.empty()) continue;
    heads.push_back(line[0]);
    ++widths[line.size()];
    sorted &= std::adjacent_find(line.begin() + 1, line.end(), std::greater_equal()) == line.end();
    for (const std::uint64_t target : std::span(line).subspan(1)) links.emplace(line[0], target);
  }
  const std::set<std::uint64_t> listed(heads.begin(), heads.end());
  if (listed.size() != heads.size() || heads.size() < 3 || widths.size() < 2 || widths.rbegin()->first < 3)
    return Likeness::kUnlike;
  const auto unlisted = static_cast<std::size_t>(
      std::ranges::count_if(links, [&](auto link) { return !listed.contains(link.second); }));
  const bool too_wide = widths.rbegin()->first > 2 + kFurtherColumns;

  if (!too_wide && !widths.contains(1)) {
    // The lines are valid edges. As lists, they would leave no vertex out, since none is without edges.
    if (sample.complete ? unlisted != 0 : !std::ranges::is_sorted(heads)) return Likeness::kUnlike;
    constexpr std::size_t kTellingLines = 6;
    const bool telling = sample.complete && sorted && widths.size() > 2 && heads.size() >= kTellingLines;
    return telling ? Likeness::kCertain : Likeness::kPossible;
  }
  // A few odd lines among like ones are an edge list's faults, which its parser names.
  const bool varied =
      std::ranges::all_of(widths, [&](auto width) { return 4 * width.second <= 3 * heads.size(); });
  if (!varied || (sample.complete && !too_wide && 5 * unlisted > links.size())) return Likeness::kUnlike;
  return widths.size() > 3 || (widths.size() == 3 && (too_wide || sorted)) ? Likeness::kCertain
                                                                           : Likeness::kPossible;
}

InputFormat settle_likeness(Likeness likeness, InputFormat format, const std::string& file) {
  if (likeness == Likeness::kCertain) return format;
  throw Doubt(file, 0,
              fmt::format("the lines could be {}, or edges; pass --format {} or --format text",
                          title_of(format), name_of(format)));
}

}  // namespace

InputFormat tell_neighbour_lists(std::string_view head, bool complete, bool named_metis,
                                 const std::string& file) {
  head = past_comments(head, "#%");
  if (const std::optional<MetisHeader> header = MetisHeader::parse(head)) {
    const Likeness likeness = named_metis
                                  ? Likeness::kCertain
                                  : likeness_to_metis(*header, {head.substr(line_length(head)), complete});
    if (likeness != Likeness::kUnlike) return settle_likeness(likeness, InputFormat::kMetis, file);
  }
  const Likeness likeness = likeness_to_adjacency({head, complete});
  return likeness == Likeness::kUnlike ? InputFormat::kText
                                       : settle_likeness(likeness, InputFormat::kAdjacency, file);
}

}  // namespace freshet::io
