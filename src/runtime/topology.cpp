#include "runtime/topology.hpp"

#include <algorithm>

#include "freshet/base/error.hpp"

namespace freshet {

Topology::Topology() {
  hwloc_topology_t topology = nullptr;
  if (hwloc_topology_init(&topology) == 0) hwloc_.reset(topology);
  if (hwloc_) hwloc_topology_set_cache_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
  if (!hwloc_ || hwloc_topology_load(topology) != 0) {
    throw Error("hwloc cannot read this machine's topology; check the HWLOC_ variables");
  }
  const std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)> allowed(hwloc_bitmap_alloc(),
                                                                              hwloc_bitmap_free);
  if (hwloc_get_cpubind(topology, allowed.get(), HWLOC_CPUBIND_PROCESS) == 0) {
    hwloc_topology_restrict(topology, allowed.get(), 0);
  }

  std::vector<std::vector<Core>> by_node;
  const int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
  for (hwloc_obj_t core = hwloc_get_obj_by_depth(topology, depth, 0); core != nullptr;
       core = core->next_cousin) {
    hwloc_obj_t node = hwloc_get_obj_by_type(topology, HWLOC_OBJ_NUMANODE, 0);
    while (node->next_cousin != nullptr && hwloc_bitmap_intersects(node->cpuset, core->cpuset) == 0)
      node = node->next_cousin;
    const auto index = static_cast<unsigned>(std::find(nodes_.begin(), nodes_.end(), node) - nodes_.begin());
    if (index == nodes_.size()) {
      nodes_.push_back(node);
      by_node.emplace_back();
    }
    by_node[index].push_back({core->cpuset, index});
  }
  for (std::size_t turn = 0; cores_.size() < hwloc_get_nbobjs_by_depth(topology, depth); ++turn) {
    for (const std::vector<Core>& cores : by_node) {
      if (turn < cores.size()) cores_.push_back(cores[turn]);
    }
  }
}

void Topology::pin(unsigned thread, unsigned threads) const {
  const hwloc_const_cpuset_t cpus =
      threads == core_count() ? cores_[thread].cpus : nodes_[node_of_thread(thread)]->cpuset;
  hwloc_set_cpubind(hwloc_.get(), cpus, HWLOC_CPUBIND_THREAD);
}

void Topology::unpin() const {
  hwloc_set_cpubind(hwloc_.get(), hwloc_topology_get_topology_cpuset(hwloc_.get()), HWLOC_CPUBIND_THREAD);
}

void Topology::bind(std::span<std::byte> memory, unsigned node) const {
  // Without HWLOC_MEMBIND_STRICT, a full node overflows to the others.
  hwloc_set_area_membind(hwloc_.get(), memory.data(), memory.size(), nodes_[node]->nodeset,
                         HWLOC_MEMBIND_BIND, HWLOC_MEMBIND_BYNODESET);
}

void Topology::interleave(std::span<std::byte> memory) const {
  hwloc_set_area_membind(hwloc_.get(), memory.data(), memory.size(),
                         hwloc_topology_get_topology_nodeset(hwloc_.get()), HWLOC_MEMBIND_INTERLEAVE,
                         HWLOC_MEMBIND_BYNODESET);
}

const Topology& this_machine() {
  static const Topology topology;
  return topology;
}

}  // namespace freshet
