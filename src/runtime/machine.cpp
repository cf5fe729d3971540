#include "runtime/machine.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <memory>
#include <mutex>
#include <system_error>

#include "freshet/base/error.hpp"
#include "runtime/limits.hpp"
#include "runtime/team.hpp"

namespace freshet {
namespace {

struct Configuration {
  RuntimeOptions options;
  unsigned generation = 1;
  std::mutex lock;
  std::unique_ptr<const Machine> owned;
  std::atomic<const Machine*> machine = nullptr;
  /// The `errno` of a binding that failed, or 0.
  std::atomic<int> thread_fault = 0;
  std::atomic<int> memory_fault = 0;
};

Configuration& configuration() {
  static Configuration value;
  return value;
}

const Limits& limits() {
  static const Limits value = read_limits();
  return value;
}

/// The number of threads that the user asked for in one way or another, or 0.
unsigned threads_asked() {
  const unsigned asked =
      runtime_options().threads != 0 ? runtime_options().threads : openmp_settings().threads;
  return std::min(asked, openmp_settings().thread_limit);
}

/// Where OpenMP binds, the first thread is bound before we see it, and only the team knows its cores.
Topology examine() {
  if (!openmp_settings().binds) return Topology();
  const unsigned threads = threads_asked() != 0 ? threads_asked() : openmp_settings().places;
  const auto run = [&](FunctionRef<void(unsigned)> work) { run_team(threads, work); };
  const Topology::Team team = run;
  return Topology(&team);
}

}  // namespace

Machine::Machine(unsigned configuration)
    : generation(configuration),
      topology(examine()),
      threads(topology.core_count()),
      threads_from("one for each core allowed"),
      pins(runtime_options().pin && runtime_options().numa != NumaPolicy::kOff && !openmp_settings().binds &&
           !openmp_settings().forbids_binding) {
  const auto take = [&](unsigned count, std::string_view from) {
    threads = count;
    threads_from = from;
  };
  if (threads_asked() != 0) {
    take(threads_asked(), runtime_options().threads != 0 ? "as asked" : "OMP_NUM_THREADS");
  } else if (limits().cores.value_or(threads) < threads) {
    take(limits().cores.value_or(threads), "the cgroup's CPU quota");
  }
  if (openmp_settings().thread_limit <= threads) take(openmp_settings().thread_limit, "OMP_THREAD_LIMIT");
}

Node Machine::join(unsigned thread) const {
  struct Pinning {
    unsigned generation = 0;
    bool held = false;
  };
  thread_local Pinning pinning;
  if (pinning.generation != generation) {
    pinning = {generation, pins && topology.pin(thread, threads)};
    if (pins && !pinning.held) configuration().thread_fault = errno;
  }
  if (topology.node_count() == 1) return 0;
  return pinning.held || !topology.is_real() ? topology.node_of_thread(thread) : topology.node_of_caller();
}

void Machine::bind(std::span<std::byte> memory, Node node) const {
  if (node < topology.node_count() && !topology.bind(memory, node)) configuration().memory_fault = errno;
}

void Machine::interleave(std::span<std::byte> memory, unsigned nodes) const {
  if (!topology.interleave(memory, nodes)) configuration().memory_fault = errno;
}

const Machine& this_machine() {
  Configuration& now = configuration();
  if (const Machine* machine = now.machine.load(std::memory_order_acquire)) return *machine;
  const std::scoped_lock hold(now.lock);
  if (!now.owned) now.owned = std::make_unique<Machine>(now.generation);
  now.machine.store(now.owned.get(), std::memory_order_release);
  return *now.owned;
}

void configure_runtime(const RuntimeOptions& options) {
  if (options.threads > RuntimeOptions::kMaxThreads) {
    throw Error(
        fmt::format("{} threads are too many; the limit is {}", options.threads, RuntimeOptions::kMaxThreads),
        Error::Kind::kWrongCall);
  }
  Configuration& now = configuration();
  if (now.owned) unpin_this_thread();  // or its pinning would pass for a limit
  now.options = options;
  ++now.generation;
  now.machine = nullptr;
  now.owned.reset();
  now.thread_fault = now.memory_fault = 0;
}

const RuntimeOptions& runtime_options() { return configuration().options; }

unsigned thread_count() {
  const unsigned asked = threads_asked();
  return asked != 0 ? asked : this_machine().threads;
}

unsigned node_count() {
  if (runtime_options().numa != NumaPolicy::kLocal || threads_asked() == 1) return 1;
  return std::min(this_machine().topology.node_count(), this_machine().threads);
}

std::size_t allowed_memory() {
  static const auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::size_t option = runtime_options().memory_limit;
  return std::min<std::size_t>({bytes, limits().memory.value_or(bytes), option != 0 ? option : bytes});
}

void unpin_this_thread() {
  if (runtime_options().pin && !openmp_settings().binds && this_machine().pins)
    this_machine().topology.unpin();
}

std::string binding_fault() {
  const int threads = configuration().thread_fault;
  const int memory = configuration().memory_fault;
  if (threads == 0 && memory == 0) return {};
  return fmt::format("the system does not let us bind {} ({}), so {} unbound, which changes only the speed",
                     memory == 0    ? "threads to cores"
                     : threads == 0 ? "memory to nodes"
                                    : "threads or memory",
                     std::generic_category().message(std::max(threads, memory)),
                     threads == 0 ? "it is" : "they run");
}

MachineLayout machine_layout() {
  const Machine& machine = this_machine();
  MachineLayout layout{.threads_from = std::string(machine.threads_from)};
  for (unsigned node = 0; node < machine.topology.node_count(); ++node)
    layout.nodes.push_back(machine.topology.layout(static_cast<Node>(node)));
  std::mutex lock;
  run_team(machine.threads, [&](unsigned thread) {
    const Node node = machine.join(thread);
    const std::scoped_lock hold(lock);
    ++layout.nodes[node].threads;
  });
  const bool pinned = machine.pins && configuration().thread_fault == 0;
  layout.binding = openmp_settings().binds                            ? "bound by OpenMP"
                   : !pinned                                          ? "unbound"
                   : machine.threads == machine.topology.core_count() ? "each bound to a core"
                                                                      : "each bound to a node";
  return layout;
}

}  // namespace freshet
