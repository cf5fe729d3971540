#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace freshet {

/// A control group that limits the memory of all its members together.
struct MemoryGroup {
  std::filesystem::path folder;
  /// Whether it is of version 2.
  bool unified = false;
  std::uint64_t limit = 0;
};

/// What the process's control groups, and those above them, allow it.
struct Limits {
  /// CPU time, in cores, rounded up.
  std::optional<unsigned> cores;
  /// The least limit of the `memory_groups`.
  std::optional<std::uint64_t> memory;
  std::vector<MemoryGroup> memory_groups;
};

/// Reads version 1 and 2 of the control groups, in the file system that starts at `root`.
Limits read_limits(const std::filesystem::path& root = "/");

}  // namespace freshet
