#pragma once

// Spark leaves a column that it partitions by out of the files, and names their folders `key=value`.

#include <string>

#include "io/file_source.hpp"

namespace freshet::io {

/// Opens the part `path` of `folder`. A key that names the time or the weight gives it to all the rows.
OpenFile open_part(const std::string& folder, const std::string& path, const ReadOptions& options);

}  // namespace freshet::io
