#include "cli/machine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "freshet/graph/locality.hpp"
#include "freshet/runtime/layout.hpp"

namespace freshet::cli {
namespace {

/// A survey of a small graph takes about as long as this many rows.
constexpr std::uint64_t kLeastRows = 65536;

std::string gibibytes(std::uint64_t bytes) {
  return fmt::format("{:.1f} GiB", static_cast<double>(bytes) / (1U << 30));
}

std::string policy_text(std::size_t nodes) {
  if (runtime_options().numa == NumaPolicy::kOff) return "left to the system";
  if (nodes == 1) return "on the one node";
  if (runtime_options().numa == NumaPolicy::kInterleave)
    return fmt::format("interleaved over {} nodes", nodes);
  return node_count() == 1 ? "on the node of the one thread"
                           : fmt::format("divided among {} nodes, by edges", node_count());
}

std::string json_of(std::optional<double> share) { return share ? fmt::format("{:.4f}", *share) : "null"; }

std::string json_of(const std::vector<std::uint64_t>& counts) {
  return counts.empty() ? "null" : fmt::format("[{}]", fmt::join(counts, ","));
}

}  // namespace

std::string describe_topology() {
  const MachineLayout machine = machine_layout();
  constexpr auto kRow = "{:<6}{:<12}{:<7}{:<9}{}\n";
  std::string text = fmt::format(kRow, "node", "memory", "cores", "threads", "cpus");
  unsigned threads = 0;
  for (const NodeLayout& node : machine.nodes) {
    text +=
        fmt::format(kRow, node.system_number, gibibytes(node.memory), node.cores, node.threads, node.cpus);
    threads += node.threads;
  }
  text += fmt::format("\nthreads: {} ({}), {}\nmemory: {} allowed, {}\n", threads, machine.threads_from,
                      machine.binding, gibibytes(allowed_memory()), policy_text(machine.nodes.size()));
  const std::string fault = binding_fault();
  return fault.empty() ? text : text + fault + "\n";
}

const std::string& LocalityStats::after_batch(const Session& session) {
  const std::uint64_t size = session.graph().vertex_count() + session.graph().edge_count();
  rows_ += session.last_batch().counts.rows;
  const bool stands = rows_ < std::max(kLeastRows, size / 8) && size < 2 * size_ && size_ < 2 * size;
  if (stands && homes_ == Homes::now()) return json_;
  homes_ = Homes::now();
  size_ = std::max<std::uint64_t>(size, 1);
  rows_ = 0;
  const Locality locality = survey_locality(session.graph());
  return json_ = fmt::format(
             R"({{"as_of":{},"bytes":{},"edges":{},"crossing":{},"blocks_moved":{},"pages_at_home":{},)"
             R"("edge_pages_at_home":{},"worst_array":{}}})",
             session.last_batch().batch, json_of(locality.bytes), json_of(locality.edges),
             json_of(locality.crossing), locality.blocks_moved, json_of(locality.pages_at_home),
             json_of(locality.edge_pages_at_home), json_of(locality.worst_array));
}

}  // namespace freshet::cli
