#include "io/file_source.hpp"

#include <filesystem>

#include "io/declared_vertices.hpp"
#include "io/formats.hpp"
#include "io/graphalytics.hpp"
#include "io/parquet.hpp"
#include "io/text_source.hpp"
#include "io/word_source.hpp"
#include "io/wrapped_source.hpp"

namespace freshet::io {
namespace {

OpenFile open_rows(const std::string& path, const ReadOptions& options) {
  if (std::unique_ptr<Source> vertices = open_vertex_file(path, options)) return {std::move(vertices)};
  auto text = std::make_unique<TextSource>(path, options);
  const Layout& layout = text->layout();
  std::unique_ptr<Source> source = with_graphalytics_files(path, options, std::move(text));
  if (const std::optional<DeclaredSize>& size = layout.declared) {
    const bool sides = layout.bipartite || options.bipartite;
    source = with_vertices(std::move(source), numbered_vertices(1, size->sources, sides ? size->targets : 0));
  }
  return {std::move(source), &layout};
}

OpenFile open_as(InputFormat format, const std::string& path, const ReadOptions& options) {
  switch (format) {
    case InputFormat::kMetis:
      return {open_metis(path, options)};
    case InputFormat::kAdjacency:
      return {open_adjacency(path, options)};
    case InputFormat::kLigra:
      return {open_ligra(path, options)};
    case InputFormat::kParquet:
      return {open_parquet(path, options)};
    default:
      return open_rows(path, options);
  }
}

}  // namespace

OpenFile open_file(const std::string& path, const ReadOptions& options) {
  OpenFile file;
  try {
    file = open_as(options.format.value_or(InputFormat::kText), path, options);
  } catch (const OtherFormat& other) {
    if (std::error_code ignored; path == "-" || !std::filesystem::is_regular_file(path, ignored)) throw;
    file = open_as(other.format(), path, options);
  }
  const bool own_sides = file.layout != nullptr && file.layout->bipartite;
  if (options.bipartite && !own_sides && file.source->declares_undirected())
    throw Error(path, 0, "its edges have no direction, so their ends have no sides; drop --bipartite");
  if (options.bipartite || own_sides) file.source = with_two_sides(std::move(file.source));
  return file;
}

}  // namespace freshet::io
