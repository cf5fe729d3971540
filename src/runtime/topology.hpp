#pragma once

#include <hwloc.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace freshet {

/// The cores and NUMA nodes that this process may use. Binding is a matter of speed alone, so where the
/// system forbids it these calls do nothing.
class Topology {
 public:
  /// This machine, or the one that hwloc's `HWLOC_SYNTHETIC` variable describes.
  Topology();

  unsigned core_count() const { return static_cast<unsigned>(cores_.size()); }
  /// Nodes that have both memory and one of the cores.
  unsigned node_count() const { return static_cast<unsigned>(nodes_.size()); }
  /// Threads go to the nodes in turn, so that any number of them is spread evenly.
  unsigned node_of_thread(unsigned thread) const { return cores_[thread % cores_.size()].node; }

  /// Binds the caller as thread `thread` of `threads`. A team that fills the machine gets a core each. Any
  /// other is bound to nodes only, so that two such processes do not crowd onto the same cores.
  void pin(unsigned thread, unsigned threads) const;
  void unpin() const;

  void bind(std::span<std::byte> memory, unsigned node) const;
  void interleave(std::span<std::byte> memory) const;

 private:
  struct Core {
    hwloc_const_cpuset_t cpus;
    unsigned node;
  };

  std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)> hwloc_{nullptr, hwloc_topology_destroy};
  std::vector<Core> cores_;
  std::vector<hwloc_obj_t> nodes_;
};

/// Examined on the first call.
const Topology& this_machine();

}  // namespace freshet
