#pragma once

#include <cstddef>
#include <string>
#include <thread>

#include "runtime/memory_gauge.hpp"

namespace freshet::cli {

/// For as long as it lasts, ends the process with a message and status 1 once it holds more than `limit`
/// bytes (unless that is 0), or its cgroup or the machine is about to run out. Outputs are left as after any
/// other failure.
///
/// Memory is taken by touching pages, not by a call that could be refused, so a thread takes readings. A
/// process must compute to touch a page, so its CPU time sets their pace, and an idle one is never woken.
class MemoryGuard {
 public:
  explicit MemoryGuard(std::size_t limit);
  MemoryGuard(const MemoryGuard&) = delete;
  MemoryGuard& operator=(const MemoryGuard&) = delete;
  ~MemoryGuard();

 private:
  std::jthread watcher_;
};

/// Names the limit that was reached, where it came from, and the remedy.
std::string describe_shortage(const MemoryReading& reading);

}  // namespace freshet::cli
