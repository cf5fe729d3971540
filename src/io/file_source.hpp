#pragma once

#include <memory>
#include <string>

#include "freshet/io/source.hpp"
#include "io/layout.hpp"

namespace freshet::io {

struct OpenFile {
  std::unique_ptr<Source> source;
  /// For a format whose rows are text. It lasts as long as the source.
  const Layout* layout = nullptr;
};

/// Opens a file or a pipe with the reader that its format takes.
OpenFile open_file(const std::string& path, const ReadOptions& options);

}  // namespace freshet::io
