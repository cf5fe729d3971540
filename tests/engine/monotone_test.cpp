// Users' programs on the monotone engine, against plain loops.

#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>

#include "engine/programs.hpp"

namespace freshet::test {
namespace {

/// Raises each value to what `extend(value, weight)` brings it, until none rises.
template <class Extend>
Numbers highest(Numbers values, const Arcs& arcs, const Extend& extend) {
  for (Numbers before; before != values;) {
    before = values;
    for (const PlainGraph::Link& arc : arcs)
      values[arc.to] = std::max(values[arc.to], extend(values[arc.from], arc.weight));
  }
  return values;
}

/// The widest path from any of several sources. An edge often makes different values the same.
struct Widest {
  using Value = Number;
  static constexpr Number kUnreached = 0;

  static Number width(Number mark) { return mark % 11 == 0 ? 1 + mark % 5 : kUnreached; }
  static Number initial(VertexRef v) { return width(mark(v.id())); }
  static Number extend(Number width, Weight weight) { return std::min(width, rough(weight)); }
  static bool better(Number a, Number b) { return a > b; }
};

TEST(MonotoneProgram, FindsTheWidestPathsFromSeveralSources) {
  expect_like(description_of(Widest()), [](const PlainGraph& graph) {
    Numbers values = marks(graph);
    std::ranges::transform(values, values.begin(), Widest::width);
    return highest(values, graph.arcs(), Widest::extend);
  });
}

/// Every vertex starts with a value, which an edge rounds down.
struct Fading {
  using Value = Number;
  static constexpr Along kAlong = Along::kInEdges;

  static Number initial(VertexRef v) { return mark(v.id()); }
  static Number extend(Number value) { return value / 200 * 200; }
  static bool better(Number a, Number b) { return a > b; }
};

TEST(MonotoneProgram, SpreadsAgainstTheEdgesWithoutWeights) {
  expect_like(description_of(Fading()), [](const PlainGraph& graph) {
    return highest(marks(graph), reversed(graph.arcs()),
                   [](Number value, Weight) { return value / 200 * 200; });
  });
}

/// A weight of 7 shortens a path, and one of 13 throws.
struct Faulty {
  using Value = double;

  static double initial(VertexRef v) { return v.id() == 0 ? 0 : 1e9; }
  static double extend(double length, Weight weight) {
    if (weight == 13) throw std::domain_error("poison");
    return weight == 7 ? length - 1 : length + weight;
  }
  static bool better(double a, double b) { return a < b; }
};

TEST(MonotoneEngine, RefusesAnExtendThatImproves) {
  Session session;
  session.follow(Faulty());
  EXPECT_THAT([&] { session.apply(Rows().add(0, 1, 7).add(1, 0, 7)); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("`extend` made a value better")));
}

TEST(MonotoneEngine, PassesOnAProgramsException) {
  for (const unsigned threads : {1, 2, 7}) {
    const Team team(threads);
    Rows star;
    for (int v = 1; v < 4000; ++v) star.add(0, v, 1);
    Session session;
    session.apply(star);
    session.follow(Faulty());
    EXPECT_THROW(session.apply(Rows().add(1, 2, 1).add(3000, 5, 13)), std::domain_error);
    EXPECT_THROW(session.apply(Rows().add(1, 2)), Error);

    Session fresh;
    fresh.apply(star.add(3000, 5, 13));
    EXPECT_THROW(fresh.follow(Faulty()), std::domain_error);
    EXPECT_EQ(fresh.follow(Widest())[5], 1);
  }
}

TEST(MonotoneEngine, LooksNoFurtherThanADeletedEdgeOnWhichNothingDepends) {
  Session session;
  session.apply(path_rows(5000).add(10, 20, 50));
  const auto lengths = session.follow(Faulty());
  session.apply(Rows().remove(10, 20));
  EXPECT_EQ(figure(lengths, "edges_processed"), 1);
  EXPECT_EQ(lengths[5000], 5000);
}

}  // namespace
}  // namespace freshet::test
