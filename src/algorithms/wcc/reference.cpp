#include "algorithms/wcc/reference.hpp"

#include <utility>
#include <vector>

namespace freshet {

Table reference_wcc(const PlainGraph& graph, const Arguments& /*arguments*/) {
  std::vector<std::vector<std::uint32_t>> neighbours(graph.ids.size());
  for (const PlainGraph::Link& edge : graph.edges) {
    neighbours[edge.from].push_back(edge.to);
    neighbours[edge.to].push_back(edge.from);
  }
  std::vector<std::optional<std::uint32_t>> label(graph.ids.size());
  IdColumn labels;
  for (std::uint32_t first = 0; first < label.size(); ++first) {
    std::vector<std::uint32_t> waiting{first};
    while (!waiting.empty()) {
      const std::uint32_t v = waiting.back();
      waiting.pop_back();
      if (label[v]) continue;
      label[v] = first;
      waiting.insert(waiting.end(), neighbours[v].begin(), neighbours[v].end());
    }
    labels.push_back(graph.ids[label[first].value()]);
  }
  return {{{"component", std::move(labels)}}};
}

}  // namespace freshet
