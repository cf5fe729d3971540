// Connected components in the vertex-centric, scatter-gather and gather-sum-apply models. All three follow a
// changing graph, beside the built-in algorithm, and the program fails if they ever differ.

#include <algorithm>
#include <freshet/freshet.hpp>
#include <iostream>
#include <span>

namespace {

using freshet::Along;
using freshet::Id;
using freshet::VertexView;

struct ByMessages {
  using Value = Id;
  using Message = Id;
  static constexpr Along kAlong = Along::kAllEdges;

  static Id initial(VertexView v) { return v.id(); }
  static Id combine(Id a, Id b) { return std::min(a, b); }
  static void compute(auto& vertex, std::span<const Id> labels) {
    const Id before = vertex.value;
    for (const Id label : labels) vertex.value = std::min(vertex.value, label);
    if (vertex.superstep() == 0 || vertex.value != before) vertex.send_to_neighbours(vertex.value);
    vertex.halt();
  }
};

struct ByScattering {
  using Value = Id;
  using Message = Id;
  static constexpr Along kAlong = Along::kAllEdges;

  static Id initial(VertexView v) { return v.id(); }
  static void scatter(auto& vertex) { vertex.send_to_neighbours(vertex.value); }
  static Id gather(Id own, std::span<const Id> labels) { return std::min(own, std::ranges::min(labels)); }
};

struct BySumming {
  using Value = Id;
  using Term = Id;
  static constexpr Along kAlong = Along::kAllEdges;

  static Id initial(VertexView v) { return v.id(); }
  static Id gather(Id neighbour) { return neighbour; }
  static Id sum(Id a, Id b) { return std::min(a, b); }
  static Id apply(Id own, Id least) { return std::min(own, least); }
};

}  // namespace

int main() try {
  using freshet::Rows;
  freshet::Session graph;
  const auto wcc = graph.follow<freshet::Wcc>();
  const auto by_messages = graph.follow(ByMessages());
  const auto by_scattering = graph.follow(ByScattering());
  const auto by_summing = graph.follow(BySumming());

  bool equal = true;
  const auto step = [&](const char* title, const Rows& rows) {
    graph.apply(rows);
    std::cout << title << "\nvertex\twcc\tcentric\tscatter\tgather\n";
    const freshet::Table table = wcc.table();
    const auto& vertices = std::get<freshet::IdColumn>(table.columns[0].values);
    for (std::size_t row = 0; row < vertices.size(); ++row) {
      const Id v = vertices[row];
      std::cout << v.to_string();
      for (const Id label : {wcc[v], by_messages[v], by_scattering[v], by_summing[v]}) {
        std::cout << '\t' << label.to_string();
        equal = equal && label == wcc[v];
      }
      std::cout << '\n';
    }
    std::cout << '\n';
  };

  step("A triangle and a chain",
       Rows().add("ann", "bob").add("bob", "cy").add("cy", "ann").add("flo", "eve").add("eve", "dan"));
  step("An edge joins them", Rows().add("flo", "cy"));
  step("The triangle opens, and the chain breaks", Rows().remove("cy", "ann").remove("flo", "eve"));
  step("The smallest id leaves, and another comes", Rows().remove_vertex("ann").add("abe", "eve"));

  std::cout << (equal ? "All four agree.\n" : "They differ.\n");
  return equal ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
