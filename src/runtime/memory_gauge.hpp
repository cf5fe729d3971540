#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "runtime/limits.hpp"

namespace freshet {

/// How the process stands against one limit on its memory. All figures are bytes, and leave out the page
/// cache, which the system takes back when it needs to.
struct MemoryReading {
  enum class Source : std::uint8_t { kOption, kCgroup, kMachine };

  Source source = Source::kOption;
  std::uint64_t limit = 0;
  std::uint64_t own = 0;
  /// What else counts against the limit.
  std::uint64_t others = 0;
  /// Kept free below a limit that the system enforces by a kill.
  std::uint64_t margin = 0;

  /// What the process may still take. It is negative once it has taken too much.
  std::int64_t room() const { return static_cast<std::int64_t>(limit - own - others - margin); }
};

/// Measures memory that is in use, not address space, in the file system that starts at `root`.
class MemoryGauge {
 public:
  /// `option` is a limit for this process alone, or 0.
  explicit MemoryGauge(std::uint64_t option, std::filesystem::path root = "/");

  /// The reading with the least room. If nothing can be measured, that is ample.
  MemoryReading read() const;

 private:
  std::uint64_t option_;
  std::filesystem::path root_;
  std::vector<MemoryGroup> groups_;
};

}  // namespace freshet
