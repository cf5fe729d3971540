#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "freshet/base/function_ref.hpp"
#include "io/layout.hpp"

namespace freshet::io {

struct Seed {
  std::string id;
  /// Above 0.
  double weight = 1;
  /// Not empty in a labelled list.
  std::string label;
  std::string file;
  std::uint64_t line = 0;
};

/// Hands `take` each seed in a file, a folder of parts or `-`, and returns a line on how they were read. A
/// labelled vertex comes once. Throws, with file and line, for a malformed list or an empty one.
std::string read_seeds(const std::string& path, Seeds kind, const std::optional<std::string>& comments,
                       FunctionRef<void(const Seed&)> take);

}  // namespace freshet::io
