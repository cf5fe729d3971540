#pragma once

#include <memory>
#include <string>
#include <vector>

#include "freshet/io/source.hpp"

namespace freshet::io {

/// The data files in `folder` and in its `key=value` folders, in natural order.
std::vector<std::string> list_parts(const std::string& folder);

/// Reads those parts one after another. Each has its own layout, and all are looked at before the first row.
std::unique_ptr<Source> open_folder(const std::string& folder, const ReadOptions& options);

}  // namespace freshet::io
