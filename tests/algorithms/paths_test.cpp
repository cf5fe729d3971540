#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>
#include <string>

#include "freshet/algorithms/catalog.hpp"
#include "freshet/stream/session.hpp"
#include "support/trial.hpp"

namespace freshet::test {
namespace {

template <class T>
Id parent_of(const Result<T>& paths, Id id) {
  const Vertex parent = paths->parent(paths.vertex(id));
  return parent == kNoVertex ? kNoId : paths.graph().ids()[parent];
}

TEST(Paths, AZeroWeightCycleDoesNotHoldItselfUp) {
  Session session;
  const auto paths = session.follow<Sssp>({"1", Direction::kPush});
  session.apply(Rows().add(1, 2, 0).add(2, 3, 0).add(3, 2, 0).add(3, 4, 5).add(1, 9, 1));
  EXPECT_EQ(paths[4], 5);
  session.apply(Rows().remove(1, 2));
  for (const int v : {2, 3, 4}) EXPECT_EQ(paths[v], INFINITY) << v;
  EXPECT_EQ(paths[9], 1);
  EXPECT_EQ(paths->reached(), 2);
}

TEST(Paths, AParentIsTheSmallestIdAmongTheShortestPathsWithFewestEdges) {
  Session session;
  const auto paths = session.follow<Sssp>({"s"});
  session.apply(Rows().add("s", 1, 1).add(1, 2, 1).add(2, "t", 1).add("s", 3, 1).add(3, "t", 9));
  EXPECT_EQ(parent_of(paths, "t"), 2);
  session.apply(Rows().add("s", "a", 1).add("a", "t", 2));
  EXPECT_EQ(parent_of(paths, "t"), "a");
  session.apply(Rows().add("s", 10, 2).add(10, "t", 1).add("s", 9, 3).add(9, "t", 0));
  EXPECT_EQ(parent_of(paths, "t"), 9);
  EXPECT_EQ(parent_of(paths, "s"), kNoId);
}

// Vertex 5 is 0.1 + 0.2 away over two edges and 0.3 over three, which is less. Past it, rounding hides that.
TEST(Paths, ParentsDoNotDependOnTheOrderOfBatchesWhereRoundingMakesDistancesEqual) {
  ASSERT_TRUE(0.1 + 0.2 > 0.3 && 0.1 + 0.2 + 1 == 0.3 + 1);
  const std::array<Rows, 5> batches{Rows().add(1, 2, 0.1).add(2, 5, 0.2),
                                    Rows().add(1, 3, 0.3).add(3, 4, 0).add(4, 5, 0),
                                    Rows().add(5, 6, 1).add(6, 20, 1),
                                    Rows().add(1, 7, 1.3).add(7, 8, 0).add(8, 9, 0), Rows().add(9, 20, 1)};
  std::array order{0, 1, 2, 3, 4};
  do {
    SCOPED_TRACE(testing::PrintToString(order));
    Session session;
    const auto paths = session.follow<Sssp>({"1", Direction::kPush});
    for (const int i : order) session.apply(batches[i]);
    ASSERT_EQ(paths[5], 0.3);
    ASSERT_EQ(parent_of(paths, 20), 9);
    session.apply(Rows().remove(3, 4));
    ASSERT_EQ(paths[20], 0.3 + 1 + 1);
    ASSERT_EQ(parent_of(paths, 20), 6);
  } while (std::ranges::next_permutation(order).found);
}

TEST(Paths, KHopStopsAtItsLimit) {
  Session session;
  const auto near = session.follow<KHop>({.source = "1", .hops = 2});
  session.apply(Rows().add(1, 2).add(2, 3).add(3, 4).add(0, 1));
  EXPECT_EQ(near[3], 2);
  EXPECT_EQ(near[4], kInfiniteInteger);
  EXPECT_EQ(parent_of(near, 4), kNoId);
  session.apply(Rows().add(1, 3));
  EXPECT_EQ(near[4], 2);
  EXPECT_EQ(near[0], kInfiniteInteger);
}

TEST(Paths, RomeHasItsKnownDistancesAtOnceAndInBatches) {
  if (data_folder().empty()) GTEST_SKIP() << "FRESHET_TEST_DATA is not set";
  for (const std::size_t rows : {Session::kAllRows, std::size_t{37}}) {
    Session session;
    const auto paths = session.follow<Sssp>({"1"});
    std::ifstream file(data_folder() + "/real/rome99.gr");
    Rows batch;
    for (std::string line; std::getline(file, line);) {
      if (!line.starts_with("a ")) continue;
      Link arc{};
      std::istringstream(line.substr(2)) >> arc.from >> arc.to >> arc.weight;
      if (batch.add(arc.from, arc.to, arc.weight).size() == rows) session.apply(std::exchange(batch, {}));
    }
    session.apply(batch);
    const auto distances = std::get<RealColumn>(paths.table().columns[1].values);
    EXPECT_EQ(distances.size(), 3353);
    EXPECT_EQ(std::ranges::max(distances), 69'102);
    EXPECT_EQ(std::reduce(distances.begin(), distances.end()), 116'006'476);
  }
}

}  // namespace
}  // namespace freshet::test
