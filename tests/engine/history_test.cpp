// Users' programs on the history engine, against plain loops.

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <stdexcept>

#include "engine/programs.hpp"

namespace freshet::test {
namespace {

constexpr Round kRounds = 6;
constexpr Number kModulus = 1'000'003;

/// `kRounds` rounds from the marks. `next(v, terms, last)` gets the terms in ascending order.
template <class Next>
Numbers rounds_of(const PlainGraph& graph, const Arcs& arcs, bool weighted, const Next& next) {
  Numbers values = marks(graph);
  for (Round round = 0; round < kRounds; ++round) {
    std::vector<Numbers> terms(values.size());
    for (const PlainGraph::Link& arc : arcs)
      terms[arc.to].push_back(values[arc.from] * (weighted ? rough(arc.weight) : 1));
    for (std::size_t v = 0; v < values.size(); ++v) {
      std::ranges::sort(terms[v]);
      values[v] = next(v, terms[v], values[v]);
    }
  }
  return values;
}

Number sum(const Numbers& terms) { return std::accumulate(terms.begin(), terms.end(), Number{0}); }

struct FromMarks {
  using Value = Number;
  Round rounds = kRounds;

  static Number initial(VertexView v) { return mark(v.id()); }
};

struct WeightedSum : FromMarks {
  using Aggregation = Sum<Number>;

  static Number contribute(Number value, Weight weight) { return value * rough(weight); }
  static Number apply(VertexView v, Number total) {
    return (total + static_cast<Number>(v.out_degree())) % kModulus;
  }
};

TEST(HistoryProgram, SumsWeightedTermsAndSeesItsOwnDegree) {
  expect_like(description_of(WeightedSum()), [](const PlainGraph& graph) {
    Numbers degrees(graph.ids.size());
    for (const PlainGraph::Link& arc : graph.arcs()) ++degrees[arc.from];
    return rounds_of(graph, graph.arcs(), true, [&](std::size_t v, const Numbers& terms, Number /*last*/) {
      return (sum(terms) + degrees[v]) % kModulus;
    });
  });
}

struct LateBloomer : FromMarks {
  using Aggregation = Sum<Number>;

  static Number apply(VertexView /*v*/, Number total, Number last, Round round) {
    return round == kRounds ? total : last;
  }
};

TEST(HistoryProgram, ReachesItsLastRoundAlthoughNothingChangedBefore) {
  expect_like(description_of(LateBloomer()), [](const PlainGraph& graph) {
    const Numbers values = marks(graph);
    Numbers sums(values.size());
    for (const PlainGraph::Link& arc : graph.arcs()) sums[arc.to] += values[arc.from];
    return sums;
  });
}

struct MissingDegree {
  using Value = Number;
  using Aggregation = Sum<Number>;
  Round rounds = 3;

  static Number initial(VertexView /*v*/) { return 1; }
  static Number apply(VertexView /*v*/, Number /*total*/) { return 1; }
  static double measure(Number total) { return 5 - static_cast<double>(total); }
};

TEST(HistoryProgram, MeasuresVerticesThatComeAndGo) {
  Session graph;
  const auto result = graph.follow(MissingDegree(), {.direction = Direction::kPush});
  graph.apply(Rows().add(1, 2).add(2, 3));
  EXPECT_EQ(result->measure(3), 3 * 5 - 2);
  graph.apply(Rows().add(4, 5));
  EXPECT_EQ(result->measure(3), 5 * 5 - 3);
  graph.apply(Rows().remove(1, 2));
  EXPECT_EQ(result->measure(3), 4 * 5 - 2);
}

struct Spread : FromMarks {
  using Aggregation = Compound<Compound<Min<Number>, Max<Number>>, Sum<Number>>;
  static constexpr Along kAlong = Along::kInEdges;

  static Aggregation::Term contribute(Number value) { return {{value, value}, 1}; }
  static Number apply(VertexView v, const Aggregation::Total& total) {
    const auto& [least, most] = total.first;
    return least ? (2 * *least + *most) / 3 + total.second % 2 : mark(v.id());
  }
};

TEST(HistoryProgram, CompoundsMinMaxAndCountAgainstTheEdges) {
  expect_like(description_of(Spread()), [](const PlainGraph& graph) {
    return rounds_of(graph, reversed(graph.arcs()), false, [&](std::size_t v, const Numbers& terms, Number) {
      return terms.empty() ? mark(graph.ids[v])
                           : (2 * terms.front() + terms.back()) / 3 + std::ssize(terms) % 2;
    });
  });
}

struct Median : FromMarks {
  using Aggregation = Collect<Number>;
  static constexpr Along kAlong = Along::kAllEdges;

  static Number apply(VertexView /*v*/, Buffer<Number> terms, Number last) {
    std::ranges::sort(terms);
    return terms.empty() ? last / 2 : (last + terms[terms.size() / 2]) / 2;
  }
};

TEST(HistoryProgram, CollectsTermsAndRemembersItsLastValue) {
  expect_like(description_of(Median()), [](const PlainGraph& graph) {
    return rounds_of(graph, graph.arcs_both_ways(), false,
                     [](std::size_t, const Numbers& terms, Number last) {
                       return (last + (terms.empty() ? 0 : terms[terms.size() / 2])) / 2;
                     });
  });
}

struct Vote : FromMarks {
  using Aggregation = Mode<Number>;

  static Number apply(VertexView /*v*/, const Aggregation::Total& votes) {
    return votes.most_frequent(std::greater()).value_or(-1);
  }
};

TEST(HistoryProgram, TakesTheModeWithItsOwnOrderOfTies) {
  expect_like(description_of(Vote()), [](const PlainGraph& graph) {
    return rounds_of(graph, graph.arcs(), false, [](std::size_t, const Numbers& terms, Number /*last*/) {
      std::map<Number, int> votes;
      std::pair<int, Number> best{0, -1};
      for (const Number term : terms) best = std::max(best, {++votes[term], term});
      return best.second;
    });
  });
}

/// Stands still until its last round.
struct LateRiser : FromMarks {
  using Aggregation = Sum<Number>;

  static Along along(Round /*round*/) { return Along::kOutEdges; }
  static Number apply(VertexView /*v*/, Number total, Number last, Round round) {
    return round == kRounds ? total : last;
  }
};

TEST(HistoryProgram, RunsAllItsRoundsIfTheyDiffer) {
  expect_like(description_of(LateRiser()), [](const PlainGraph& graph) {
    Numbers totals(graph.ids.size());
    for (const PlainGraph::Link& arc : graph.arcs()) totals[arc.to] += mark(graph.ids[arc.from]);
    return totals;
  });
}

struct Lowest {
  using Value = Number;
  using Aggregation = Min<Number>;
  Round rounds = kUntilSettled;
  std::atomic<int>* calls = nullptr;
  std::optional<Number> poison;

  static Number initial(VertexView v) { return mark(v.id()); }
  Number apply(VertexView v, std::optional<Number> least, Number last) const {
    if (calls != nullptr) ++*calls;
    if (poison && v.id() == *poison) throw std::domain_error("poison");
    return std::min(last, least.value_or(last));
  }
};

TEST(HistoryProgram, RunsUntilSettled) {
  expect_like(description_of(Lowest()), [](const PlainGraph& graph) {
    Numbers values = marks(graph);
    const Arcs arcs = graph.arcs();
    for (Numbers before; before != values;) {
      before = values;
      for (const PlainGraph::Link& arc : arcs) values[arc.to] = std::min(values[arc.to], values[arc.from]);
    }
    return values;
  });
}

/// `count` separate edges, and a path of 30 from vertex 0, whose mark is the lowest.
Rows pairs_and_a_path(int count) {
  Rows rows = path_rows(30);
  for (int i = 0; i < count; ++i) rows.add(100 + 2 * i, 101 + 2 * i);
  return rows;
}

TEST(HistoryEngine, ComputesOnlyTheWorkingSet) {
  std::atomic<int> calls = 0;
  Session session;
  session.apply(pairs_and_a_path(10'000));
  const auto lowest = session.follow(Lowest{.calls = &calls});
  EXPECT_EQ(lowest[30], 0);
  EXPECT_LT(calls.exchange(0), 4 * 20'000) << "of 31 rounds on 20,000 vertices";
  session.apply(Rows().add(30, 100));
  EXPECT_EQ(lowest[101], 0);
  EXPECT_LT(calls, 200);
}

TEST(HistoryEngine, StoresNoMoreForAVertexThatHasSettled) {
  Session session;
  session.apply(pairs_and_a_path(10'000));
  const auto brief = session.follow(Lowest{.rounds = 3});
  const auto whole = session.follow(Lowest{.rounds = 30});
  EXPECT_GT(figure(whole, "history_bytes"), figure(brief, "history_bytes"));
  EXPECT_LT(figure(whole, "history_bytes"), figure(brief, "history_bytes") + 20'000);
}

TEST(HistoryEngine, RefinesNoRoundPastTheCut) {
  Session session;
  session.apply(path_rows(5000));
  const auto cut = session.follow(WeightedSum(), {.history_rounds = 2, .direction = Direction::kPush});
  const auto whole = session.follow(WeightedSum());
  session.apply(Rows().add(7, 4000));
  EXPECT_EQ(figure(cut, "rounds_refined"), 2);
  EXPECT_EQ(figure(whole, "rounds_refined"), kRounds);
  EXPECT_EQ(cut[4003], whole[4003]);
}

TEST(HistoryEngine, PassesOnAProgramsException) {
  for (const unsigned threads : {1, 2, 7}) {
    const Team team(threads);
    for (const Direction direction : {Direction::kPush, Direction::kPull}) {
      Session session;
      session.apply(pairs_and_a_path(2000));
      EXPECT_THROW(session.follow(Lowest{.poison = 3000}), std::domain_error);
      session.follow(Lowest{.poison = 50}, {.direction = direction});
      EXPECT_THROW(session.apply(Rows().add(3000, 50).add(5, 2000)), std::domain_error);
      EXPECT_THROW(session.apply(Rows().add(1, 2)), Error);
    }
  }
}

struct Inflow {
  using Value = double;
  using Aggregation = Sum<double>;
  Round rounds = 2;

  static double initial(VertexView /*v*/) { return 1; }
  static double contribute(double value, Weight weight) { return value * weight; }
  static double apply(VertexView /*v*/, double total) { return 0.1 + total / 3; }
};

struct Conductance : Inflow {
  static double contribute(double value, Weight resistance) { return value / resistance; }
};

TEST(HistoryEngine, RecoversFromAnInfiniteTerm) {
  Session session;
  session.apply(path_rows(5));
  const auto flow = session.follow(Conductance(), {.direction = Direction::kPush});
  const double before = flow[3];
  session.apply(Rows().add(0, 2, 0));
  EXPECT_EQ(flow[3], INFINITY);
  session.apply(Rows().remove(0, 2, 0));
  EXPECT_DOUBLE_EQ(flow[3], before);
}

TEST(HistoryEngine, DoesNotDriftOverTenThousandBatchesWithHugeWeights) {
  constexpr std::uint64_t kSeed = 5;
  constexpr int kVertices = 12;
  std::mt19937_64 random(kSeed);
  Session session;
  Rows ring;
  for (int v = 0; v < kVertices; ++v) ring.add(v, (v + 1) % kVertices, 0.3).add(v, (v + 5) % kVertices, 0.7);
  session.apply(ring);
  const auto inflow = session.follow(Inflow(), {.direction = Direction::kPush});
  const double right = inflow[0];
  for (int turn = 0; turn < 2500; ++turn) {
    const std::array ends{random() % kVertices, random() % kVertices, random() % kVertices};
    const double light = static_cast<double>(random() % 1000 + 1) / 777;
    const double heavy = turn % 10 == 0 ? std::pow(1.7, random() % 400) : light / 7;
    session.apply(Rows().add(ends[0], ends[1], heavy));
    session.apply(Rows().add(ends[2], ends[1], light));
    session.apply(Rows().remove(ends[0], ends[1], heavy));
    session.apply(Rows().remove(ends[2], ends[1], light));
    for (int v = 0; v < kVertices; ++v)
      ASSERT_NEAR(inflow[v], right, 1e-11) << "seed " << kSeed << ", turn " << turn;
  }
  EXPECT_EQ(figure(inflow, "rounds_refined"), 2);
}

}  // namespace
}  // namespace freshet::test
