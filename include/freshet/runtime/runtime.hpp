#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "freshet/base/function_ref.hpp"

namespace freshet {

/// One of the NUMA nodes in use, counted from 0.
using Node = std::uint8_t;
inline constexpr unsigned kMaxNodes = 255;

enum class NumaPolicy : std::uint8_t {
  /// Each vertex's data lies on one node, whose threads work on it first.
  kLocal,
  /// Pages alternate between the nodes.
  kInterleave,
  /// The operating system decides, and no thread is pinned.
  kOff,
};

struct RuntimeOptions {
  static constexpr unsigned kMaxThreads = 4096;

  /// 0 means `OMP_NUM_THREADS` if it is set, and otherwise the physical cores that the process may use, or
  /// its cgroup's CPU quota if that is less.
  unsigned threads = 0;
  NumaPolicy numa = NumaPolicy::kLocal;
  /// Binds the threads, the caller's among them, to cores. That is for programs which own their process.
  bool pin = false;
  /// Splits even tiny loops into tasks, so that small tests take the parallel paths.
  bool split_small_loops = false;
  /// Runs each loop in place of the team, with a task for each number below `count`. A profiler can so see
  /// the loops of more threads than the machine has.
  void (*stand_in)(std::size_t count, FunctionRef<void(std::size_t)> task) = nullptr;
  /// The bytes that the process should stay within, or 0. The library budgets by it, and only the command
  /// line enforces it.
  std::size_t memory_limit = 0;
};

/// Sets the process's one team of threads. Call it while no loop runs. Threads start, and the machine is
/// examined, only when a loop is large enough to need them.
void configure_runtime(const RuntimeOptions& options);
const RuntimeOptions& runtime_options();

unsigned thread_count();

/// The NUMA nodes among which vertices are divided: 1 unless the policy is `kLocal`.
unsigned node_count();

/// The node of the thread that runs a task.
Node node_of_this_thread();

/// Says what the system has refused to bind so far, if anything.
std::string binding_fault();

/// The least of the machine's memory, its cgroup's limit and `memory_limit`, in bytes.
std::size_t allowed_memory();

/// The number of items that make a task, given the number that would repay waking a thread.
std::size_t task_size(std::size_t grain);

/// Calls `task(i)` for each `i` below `count`, on the team, in roughly ascending order. One task, or a call
/// from inside a task, runs on the caller. An exception ends the loop and is thrown again here.
void run_tasks(std::size_t count, FunctionRef<void(std::size_t)> task);

/// Like `run_tasks`, where each task belongs to a node below `node_count`. A thread takes its own node's
/// tasks first, and then helps the others, the nearest first.
void run_placed_tasks(std::size_t count, FunctionRef<Node(std::size_t)> home,
                      FunctionRef<void(std::size_t)> task);
/// The same with a task for each range of vertices.
void run_range_tasks(std::size_t count, FunctionRef<void(std::size_t)> task);

/// A new thread inherits its creator's pinning. One that works beside the team calls this to roam again.
void unpin_this_thread();

}  // namespace freshet
