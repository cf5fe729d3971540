#include "algorithms/wcc/reference.hpp"

#include <algorithm>
#include <map>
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

Difference compare_wcc(const Comparison& comparison) {
  if (Difference difference = compare_exactly(comparison)) return difference;
  const auto& labels = std::get<IdColumn>(comparison.expected.columns[0].values);
  std::map<Id, std::uint64_t> sizes;
  std::uint64_t largest = 0;
  for (std::size_t row = 0; row < labels.size(); ++row) largest = std::max(largest, ++sizes[labels[row]]);
  if (Difference difference = compare_figure(comparison, "components", sizes.size())) return difference;
  return compare_figure(comparison, "largest", largest);
}

}  // namespace freshet
