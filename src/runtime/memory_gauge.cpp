#include "runtime/memory_gauge.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <initializer_list>
#include <limits>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

namespace freshet {
namespace {

/// A file of the kernel's whose lines are a name and a number. One that is missing has no lines.
class KernelFigures {
 public:
  KernelFigures(const std::filesystem::path& file, std::uint64_t unit) : unit_(unit) {
    std::ostringstream text;
    text << '\n' << std::ifstream(file).rdbuf();
    text_ = std::move(text).str();
  }

  /// Each name ends in the character that follows it in the file.
  std::uint64_t sum(std::initializer_list<std::string_view> names) const {
    std::uint64_t total = 0;
    for (const std::string_view name : names) {
      const std::size_t line = text_.find(std::string("\n").append(name));
      if (line != std::string::npos) total += std::strtoull(&text_[line + 1 + name.size()], nullptr, 10);
    }
    return total * unit_;
  }

 private:
  std::string text_;
  std::uint64_t unit_;
};

/// The reading for a limit that the system enforces, of which `used` is taken by the process and others.
MemoryReading shared_reading(MemoryReading::Source source, std::uint64_t limit, std::uint64_t used,
                             std::uint64_t own) {
  // What a few threads can touch between two readings, and a share for more threads, for the kernel's own
  // needs and for the program's code. A small run is not refused for a margin that only a large one needs.
  constexpr std::uint64_t kBurstBytes = std::uint64_t{32} << 20;
  constexpr std::uint64_t kShareOfLimit = 64;
  return {.source = source,
          .limit = limit,
          .own = own,
          .others = used - std::min(used, own),
          .margin = std::min(kBurstBytes + limit / kShareOfLimit, own / 4)};
}

}  // namespace

MemoryGauge::MemoryGauge(std::uint64_t option, std::filesystem::path root)
    : option_(option), root_(std::move(root)), groups_(read_limits(root_).memory_groups) {}

MemoryReading MemoryGauge::read() const {
  using Source = MemoryReading::Source;
  constexpr std::uint64_t kKibibyte = 1024;
  const KernelFigures process(root_ / "proc/self/status", kKibibyte);
  const std::uint64_t resident = process.sum({"RssAnon:", "RssShmem:", "VmPTE:"});
  const std::uint64_t own = resident + process.sum({"VmSwap:"});
  MemoryReading tightest{.limit = option_ != 0 ? option_ : std::numeric_limits<std::int64_t>::max(),
                         .own = own};
  const auto consider = [&](const MemoryReading& reading) {
    if (reading.room() < tightest.room()) tightest = reading;
  };

  const KernelFigures machine(root_ / "proc/meminfo", kKibibyte);
  const std::uint64_t total = machine.sum({"MemTotal:", "SwapTotal:"});
  if (total != 0) {
    const std::uint64_t available = std::min(total, machine.sum({"MemAvailable:", "SwapFree:"}));
    consider(shared_reading(Source::kMachine, total, total - available, own));
  }
  for (const MemoryGroup& group : groups_) {
    if (total != 0 && group.limit >= total) continue;  // as version 1 spells "no limit"
    const KernelFigures stat(group.folder / "memory.stat", 1);
    const std::uint64_t used =
        group.unified
            ? stat.sum({"anon ", "shmem ", "sock ", "pagetables ", "kernel_stack ", "slab_unreclaimable "})
            : stat.sum({"total_rss ", "total_shmem "});
    consider(shared_reading(Source::kCgroup, group.limit, used, resident));
  }
  return tightest;
}

}  // namespace freshet
