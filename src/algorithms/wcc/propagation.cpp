#include "algorithms/wcc/propagation.hpp"

#include "algorithms/census.hpp"
#include "freshet/engine/monotone.hpp"

namespace freshet::wcc {
namespace {

struct SmallestLabel {
  using Value = Vertex;
  static constexpr Along kAlong = Along::kAllEdges;
  static constexpr bool kKeepsApart = true;
  const Dictionary* ids;

  static Value initial(VertexRef v) { return v.number(); }
  static Value extend(Value label) { return label; }
  bool better(Value a, Value b) const { return a != b && ids->less(a, b); }
};

}  // namespace

std::unique_ptr<Grouping> make_propagation(Graph& graph, Direction direction) {
  return std::make_unique<GroupsOf<Monotone<SmallestLabel>, Grouping>>(
      "components", graph, SmallestLabel{&graph.ids()}, MonotoneOptions{direction});
}

}  // namespace freshet::wcc
