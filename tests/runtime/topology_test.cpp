#include "runtime/topology.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace freshet {
namespace {

Topology synthetic(const char* description) {
  setenv("HWLOC_SYNTHETIC", description, 1);  // NOLINT(concurrency-mt-unsafe)
  Topology topology;
  unsetenv("HWLOC_SYNTHETIC");  // NOLINT(concurrency-mt-unsafe)
  return topology;
}

TEST(Topology, CountsCoresNotHyperthreadsAndDealsThreadsToNodesInTurn) {
  const Topology topology = synthetic("package:4 numa:1 core:16 pu:2");
  EXPECT_EQ(topology.core_count(), 64);
  EXPECT_EQ(topology.node_count(), 4);
  for (unsigned thread = 0; thread < 128; ++thread) EXPECT_EQ(topology.node_of_thread(thread), thread % 4);
}

}  // namespace
}  // namespace freshet
