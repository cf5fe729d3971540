#include "io/graphalytics.hpp"

#include <filesystem>
#include <fstream>

#include "io/declared_vertices.hpp"
#include "io/formats.hpp"
#include "io/text.hpp"
#include "io/text_source.hpp"
#include "io/wrapped_source.hpp"

namespace freshet::io {
namespace {

class GraphalyticsSource final : public WrappedSource {
 public:
  GraphalyticsSource(std::unique_ptr<Source> edges, bool undirected, std::string note)
      : WrappedSource(std::move(edges)), undirected_(undirected), note_(std::move(note)) {}

  bool declares_undirected() const override { return undirected_ || WrappedSource::declares_undirected(); }
  std::string description() const override { return WrappedSource::description() + note_; }

 private:
  bool undirected_;
  std::string note_;
};

class NoEdges final : public WrappedSource {
 public:
  NoEdges(const Source& vertices, bool timed)
      : WrappedSource(numbered_vertices(0, 0)),
        description_(vertices.description()),
        shape_(vertices.shape()),
        timed_(timed) {}

  bool has_times() const override { return timed_; }
  std::string description() const override { return description_; }
  InputShape shape() const override { return shape_; }

 private:
  std::string description_;
  InputShape shape_;
  bool timed_;
};

/// `path` with `other` for its `suffix`, which may stand before a compressor's.
std::string respelt(std::string path, std::string_view suffix, std::string_view other) {
  return path.replace(lowered(path).rfind(suffix), suffix.size(), other);
}

/// Looks for `graph.NAME.directed = false`.
bool says_undirected(const std::string& properties) {
  std::ifstream lines(properties);
  for (std::string line; std::getline(lines, line);) {
    std::erase_if(line, [](char c) { return is_blank(c) || is_line_end(c); });
    if (line.starts_with("graph.") && lowered(line).ends_with(".directed=false")) return true;
  }
  return false;
}

}  // namespace

std::unique_ptr<Source> open_vertex_file(const std::string& path, const ReadOptions& options) {
  if (options.vertex_list || options.format || suffix_of(path) != ".v") return nullptr;
  auto vertices = std::make_unique<TextSource>(path, as_vertex_list(options));
  auto none = std::make_unique<NoEdges>(*vertices, options.times == TimeUse::kNeeded);
  return with_vertices(std::move(none), std::move(vertices));
}

Companions companions_of(const std::string& path) {
  if (suffix_of(path) != ".e") return {};
  const auto found = [](const std::string& file) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored) ? file : "";
  };
  const std::string stem = path.substr(0, lowered(path).rfind(".e"));
  const std::string packed = found(respelt(path, ".e", ".v"));
  return {packed.empty() ? found(stem + ".v") : packed, found(stem + ".properties")};
}

bool accompanies_edges(const std::string& path) {
  std::error_code ignored;
  return suffix_of(path) == ".properties" ||
         (suffix_of(path) == ".v" && std::filesystem::exists(respelt(path, ".v", ".e"), ignored));
}

std::unique_ptr<Source> with_graphalytics_files(const std::string& path, const ReadOptions& options,
                                                std::unique_ptr<Source> edges) {
  const auto [vertices, properties] = options.vertex_list ? Companions() : companions_of(path);
  if (vertices.empty() && properties.empty()) return edges;
  std::string note;
  if (!vertices.empty()) {
    edges = with_vertices(std::move(edges), std::make_unique<TextSource>(vertices, as_vertex_list(options)));
    note = "; vertices from " + vertices;
  }
  const bool undirected = says_undirected(properties);
  if (undirected) note += "; undirected, as " + properties + " says";
  return std::make_unique<GraphalyticsSource>(std::move(edges), undirected, note);
}

}  // namespace freshet::io
