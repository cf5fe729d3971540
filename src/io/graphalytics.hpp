#pragma once

// LDBC Graphalytics keeps a graph in NAME.e, its vertices in NAME.v, and its direction in NAME.properties.

#include <memory>
#include <string>

#include "freshet/io/source.hpp"

namespace freshet::io {

/// If `path` is a `.v` file, a source that declares its vertices and has no rows. Otherwise null.
std::unique_ptr<Source> open_vertex_file(const std::string& path, const ReadOptions& options);
/// Whether `path` only accompanies a `.e` file, which brings it in.
bool accompanies_edges(const std::string& path);

/// The `.v` and the `.properties` file of a `.e` file, each empty if there is none.
struct Companions {
  std::string vertices;
  std::string properties;
};
Companions companions_of(const std::string& path);

/// If `path`, which `edges` reads, is such a graph's, adds what the files beside it say.
std::unique_ptr<Source> with_graphalytics_files(const std::string& path, const ReadOptions& options,
                                                std::unique_ptr<Source> edges);

}  // namespace freshet::io
