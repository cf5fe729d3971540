// Adjacency lists, as LDBC Graphalytics and NetworkX write them: a vertex, and then the targets of its edges.

#include "io/text.hpp"
#include "io/word_source.hpp"

namespace freshet::io {
namespace {

class AdjacencySource final : public WordSource {
 public:
  AdjacencySource(const std::string& path, const ReadOptions& options)
      : WordSource(path, options, InputFormat::kAdjacency, options.comments.value_or(""), 1),
        marks_(options.comments ? "" : "#%") {}

  std::string description() const override {
    return name() + ": adjacency lists, with a vertex and its targets on each line";
  }

 private:
  bool is_mark(char c) const { return marks_.find(c) != std::string::npos; }

  void convert(const Words& words, Rows& rows) override {
    for (const Words::Line& line : words.lines) {
      std::size_t end = line.begin;
      while (end < line.end && is_vertex(words, line, end, words.words_before == 0 && rows.size() == 0))
        ++end;
      if (line.begin + 1 == end) rows.add_vertex(words.ids[line.begin]);
      for (std::size_t i = line.begin + 1; i < end; ++i) rows.add(words.ids[line.begin], words.ids[i]);
    }
  }

  /// False where a comment starts. Throws for a word that its author cannot have meant as an id.
  bool is_vertex(const Words& words, const Words::Line& line, std::size_t i, bool opening) const {
    if (!words.ids[i].is_text()) return true;
    const std::string_view word = words.ids[i].text();
    if (is_mark(word[0])) {
      if (word.size() == 1 || is_mark(word[1]) || (opening && i == line.begin)) return false;
      refuse(words.number_of(line),
             shown(word) + " could be a comment or a vertex, which --comments settles");
    }
    if (is_among(word, {"+", "-", "->", "--"}) || word.find_first_of(",;|\"") != std::string::npos ||
        word.ends_with(':'))
      refuse(words.number_of(line), shown(word) + " is no vertex; only blanks may stand between the ids");
    return true;
  }

  /// Those that the user chose are dropped before any line comes here.
  std::string marks_;
};

}  // namespace

std::unique_ptr<Source> open_adjacency(const std::string& path, const ReadOptions& options) {
  return std::make_unique<AdjacencySource>(path, options);
}

}  // namespace freshet::io
