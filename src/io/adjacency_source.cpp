// Adjacency lists, as LDBC Graphalytics and NetworkX write them: a vertex, and then the targets of its edges.

#include "io/text.hpp"
#include "io/word_source.hpp"

namespace freshet::io {
namespace {

class AdjacencySource final : public WordSource {
 public:
  AdjacencySource(const std::string& path, const ReadOptions& options)
      : WordSource(path, options, InputFormat::kAdjacency, options.comments.value_or("#%"), 1) {}

  std::string description() const override {
    return name() + ": adjacency lists, with a vertex and its targets on each line";
  }

 private:
  void convert(const Words& words, Rows& rows) override {
    for (const Words::Line& line : words.lines) {
      if (line.begin == line.end) continue;
      const Id vertex = words.ids[line.begin];
      if (vertex.is_text() &&
          (is_among(vertex.text(), {"+", "-"}) || vertex.text().find(',') != std::string::npos))
        refuse(words.number_of(line), shown(vertex.text()) + " is no vertex between blanks");
      if (line.begin + 1 == line.end) rows.add_vertex(vertex);
      for (std::size_t i = line.begin + 1; i < line.end; ++i) rows.add(vertex, words.ids[i]);
    }
  }
};

}  // namespace

std::unique_ptr<Source> open_adjacency(const std::string& path, const ReadOptions& options) {
  return std::make_unique<AdjacencySource>(path, options);
}

}  // namespace freshet::io
