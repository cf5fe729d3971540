// Widest paths, as a monotone program: the most that one path can carry from the source, where a weight is an
// edge's capacity. The reference goes over all edges until none widens a path.

#include <algorithm>
#include <limits>
#include <string>

#include "algorithms.hpp"

using namespace freshet;  // NOLINT(google-build-using-namespace)

namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

struct WidestPath {
  using Value = double;
  static constexpr Value kUnreached = 0;
  std::string source;

  Value initial(VertexRef v) const { return v.id() == Id(source) ? kUnlimited : kUnreached; }
  static Value extend(Value width, Weight capacity) { return std::min(width, capacity); }
  static bool better(Value a, Value b) { return a > b; }
};

Table plain_widths(const PlainGraph& graph, const Arguments& arguments) {
  RealColumn width(graph.ids.size(), 0);
  if (const auto source = graph.find(arguments.get<VertexName>("source").id)) width[*source] = kUnlimited;
  for (RealColumn before; before != width;) {
    before = width;
    for (const auto& [from, to, weight] : graph.arcs())
      width[to] = std::max(width[to], std::min(width[from], weight));
  }
  return {{{"width", width}}};
}

}  // namespace

Description describe_widest_path() {
  return describe_program(
      {.name = "widest-path",
       .help = "paths whose narrowest edge is widest",
       .parameters = {{.name = "source",
                       .help = "the vertex where the paths start",
                       .fallback = VertexName(),
                       .presence = Presence::kRequired}},
       .columns = {{.name = "width", .help = "the least weight on the path, or 0", .score = true}},
       .reference = plain_widths},
      [](const Arguments& arguments) { return WidestPath{arguments.get<VertexName>("source").id}; });
}
