#include "runtime/limits.hpp"

#include <algorithm>
#include <fstream>
#include <string>

namespace freshet {
namespace {

using Path = std::filesystem::path;

/// Word `position` of `file` if it is a number above 0, which neither "max" nor -1 is.
std::optional<std::uint64_t> number_in(const Path& file, int position = 0) {
  std::ifstream words(file);
  std::int64_t number = 0;
  for (int i = 0; i <= position; ++i) words >> number;
  return words && number > 0 ? std::optional<std::uint64_t>(number) : std::nullopt;
}

template <class T>
void tighten(std::optional<T>& limit, std::uint64_t to) {
  limit = static_cast<T>(std::min<std::uint64_t>(to, limit.value_or(to)));
}

void read_cpu(const Path& folder, bool unified, Limits& limits) {
  const auto quota = number_in(folder / (unified ? "cpu.max" : "cpu.cfs_quota_us"));
  if (!quota) return;
  const auto period = unified ? number_in(folder / "cpu.max", 1) : number_in(folder / "cpu.cfs_period_us");
  if (period) tighten(limits.cores, (*quota + *period - 1) / *period);
}

void read_memory(const Path& folder, bool unified, Limits& limits) {
  const auto bytes = number_in(folder / (unified ? "memory.max" : "memory.limit_in_bytes"));
  if (!bytes) return;
  tighten(limits.memory, *bytes);
  limits.memory_groups.push_back({folder, unified, *bytes});
}

}  // namespace

Limits read_limits(const Path& root) {
  Limits limits;
  std::ifstream lines(root / "proc/self/cgroup");
  // A line is number:controllers:path, with no controllers in version 2.
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    const bool unified = controllers.empty();
    const auto has = [&](const std::string& name) {
      return unified || ("," + controllers + ",").find("," + name + ",") != std::string::npos;
    };
    // A container may see its own group at the top, so the walk goes on past folders that are missing.
    for (Path group = Path(path).relative_path();; group = group.parent_path()) {
      const Path folder = root / "sys/fs/cgroup" / controllers / group;
      if (has("cpu")) read_cpu(folder, unified, limits);
      if (has("memory")) read_memory(folder, unified, limits);
      if (group.empty()) break;
    }
  }
  return limits;
}

}  // namespace freshet
