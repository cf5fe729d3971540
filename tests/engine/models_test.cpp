// Programs in the vertex-centric, scatter-gather and gather-sum-apply models, against plain loops.

#include <algorithm>
#include <atomic>
#include <numeric>
#include <span>
#include <stdexcept>

#include "engine/programs.hpp"

namespace freshet::test {
namespace {

/// Values that are ids hold on to their text while the dictionary grows and shrinks.
struct Components {
  using Value = Id;
  static constexpr Along kAlong = Along::kAllEdges;

  static Id initial(VertexView v) { return v.id(); }
};

struct ByVertex : Components {
  using Message = Id;

  static void compute(auto& vertex, std::span<const Id> messages) {
    const Id before = vertex.value;
    for (const Id label : messages) vertex.value = std::min(vertex.value, label);
    if (vertex.superstep() == 0 || vertex.value != before) vertex.send_to_neighbours(vertex.value);
    vertex.halt();
  }
};

struct ByScattering : Components {
  using Message = Id;

  static Id combine(Id a, Id b) { return std::min(a, b); }
  static void scatter(auto& vertex) { vertex.send_to_neighbours(vertex.value); }
  static Id gather(Id label, std::span<const Id> messages) { return std::min(label, messages[0]); }
};

struct BySumming : Components {
  using Term = Id;

  static Id gather(Id label) { return label; }
  static Id sum(Id a, Id b) { return std::min(a, b); }
  static Id apply(Id label, Id least) { return std::min(label, least); }
};

TEST(Models, FindTheSameComponents) {
  const Description wcc = describe(std::type_identity<Wcc>());
  for (const Description& own :
       {description_of(ByVertex()), description_of(ByScattering()), description_of(BySumming())}) {
    EXPECT_FALSE(own.recomputes);
    expect_like(own, [&](const PlainGraph& graph) { return wcc.reference(graph, wcc.defaults()); });
  }
}

struct Cheapest {
  using Value = Number;
  using Term = Number;

  static Number initial(VertexView v) { return mark(v.id()); }
  static Number gather(Number cost, Weight weight) { return cost + rough(weight); }
  static Number sum(Number a, Number b) { return std::min(a, b); }
  static Number apply(Number cost, Number offer) { return std::min(cost, offer); }
};

TEST(Models, GatherAlongWeightedEdges) {
  expect_like(description_of(Cheapest()), [](const PlainGraph& graph) {
    Numbers costs = marks(graph);
    const Arcs arcs = graph.arcs();
    for (Numbers before; before != costs;) {
      before = costs;
      for (const auto& [from, to, weight] : arcs)
        costs[to] = std::min(costs[to], costs[from] + rough(weight));
    }
    return costs;
  });
}

/// Halts, wakes and sends at times that depend on all it has heard. It never ends by itself.
template <bool kDeclaredGlobal>
struct Gossip {
  using Value = Number;
  using Message = Number;
  static constexpr bool kSendsAnywhere = kDeclaredGlobal;
  Round rounds = 9;

  static Number initial(VertexView v) { return mark(v.id()); }
  static Number travel(Number sent, Weight weight) { return sent + rough(weight); }
  static void compute(auto& vertex, std::span<const Number> messages) {
    const Number heard = std::accumulate(messages.begin(), messages.end(), std::ssize(messages));
    vertex.value = (vertex.value + heard + vertex.superstep() / 3) % 1009;
    if (vertex.value % 3 == 0) vertex.send_to_neighbours(vertex.value % 2);
    if (vertex.value % 5 != 0) vertex.halt();
  }
};

Numbers gossip(const PlainGraph& graph) {
  Numbers values = marks(graph);
  Numbers heard(values.size());
  std::vector<bool> awake(values.size(), true);
  const Arcs arcs = graph.arcs();
  for (Number step = 0; step <= 9; ++step) {
    std::vector<bool> sends(values.size());
    for (std::size_t v = 0; v < values.size(); ++v) {
      if (!awake[v] && heard[v] == 0) continue;
      values[v] = (values[v] + std::exchange(heard[v], 0) + step / 3) % 1009;
      sends[v] = values[v] % 3 == 0;
      awake[v] = values[v] % 5 == 0;
    }
    for (const auto& [from, to, weight] : arcs)
      heard[to] += sends[from] ? 1 + values[from] % 2 + rough(weight) : 0;
  }
  return values;
}

TEST(Models, HaltAndWakeOnTheHistoryEngine) { expect_like(description_of(Gossip<false>()), gossip); }

TEST(Models, HaltAndWakeWhenRecomputed) { expect_like(description_of(Gossip<true>()), gossip); }

/// Each vertex writes back to the smallest id that leads to it, and all learn how many did.
struct Replies {
  using Value = Number;
  using Message = Id;
  using Aggregator = Sum<Number>;
  static constexpr bool kSendsAnywhere = true;

  static Number initial(VertexView /*v*/) { return 0; }
  static void compute(auto& vertex, std::span<const Id> messages) {
    if (vertex.superstep() == 0) {
      vertex.send_to_neighbours(vertex.id());
      vertex.value = vertex.send("nobody", vertex.id()) ? -1 : 0;
    } else if (vertex.superstep() == 1 && !messages.empty()) {
      vertex.aggregate(vertex.send(std::ranges::min(messages), vertex.id()) ? 1 : 0);
    } else if (vertex.superstep() == 2) {
      vertex.value += 10'000 * vertex.aggregated() + std::ssize(messages);
      vertex.halt();
    }
  }
};

TEST(Models, SendToAnyVertexAndAggregate) {
  expect_like(description_of(Replies()), [](const PlainGraph& graph) {
    std::vector<std::uint32_t> smallest(graph.ids.size(), kNoVertex);
    for (const PlainGraph::Link& arc : graph.arcs()) smallest[arc.to] = std::min(smallest[arc.to], arc.from);
    std::erase(smallest, kNoVertex);
    Numbers values(graph.ids.size(), 10'000 * std::ssize(smallest));
    for (const std::uint32_t v : smallest) ++values[v];
    return values;
  });
}

TEST(Models, SayThatAProgramWhichIsNotLocalIsRecomputed) {
  const Description replies = description_of(Replies());
  EXPECT_TRUE(replies.recomputes);
  EXPECT_EQ(replies.follows, kFollowsByRecomputing);
  EXPECT_EQ(find_parameter(replies, "history-rounds"), nullptr);
  EXPECT_EQ(description_of(Cheapest()).follows, kFollowsByHistory);
}

/// Passes a token on from vertex 0.
template <bool kDeclaredGlobal>
struct Relay {
  using Value = Number;
  using Message = Number;
  static constexpr bool kSendsAnywhere = kDeclaredGlobal;
  std::atomic<int>* calls;
  Number throws_at = -1;
  Number repeats_at = -1;

  static Number initial(VertexView /*v*/) { return 0; }
  void compute(auto& vertex, std::span<const Number> tokens) const {
    ++*calls;
    vertex.halt();
    if (tokens.empty() && vertex.id() != 0) return;
    vertex.value = vertex.superstep();
    vertex.send_to_neighbours(1);
    if (vertex.value == throws_at) throw std::domain_error("poison");
    if (vertex.value == repeats_at) vertex.send_to_neighbours(2);
  }
};

template <class P>
class EitherEngine : public testing::Test {
 protected:
  EitherEngine() {
    Rows rows = path_rows(20);
    for (int v = 100; v < 3100; ++v) rows.add_vertex(v);
    session_.apply(rows);
  }

  std::atomic<int> calls_ = 0;
  Session session_;
};
using Relays = testing::Types<Relay<false>, Relay<true>>;
TYPED_TEST_SUITE(EitherEngine, Relays);

TYPED_TEST(EitherEngine, ComputesOnlyVerticesThatAreAwake) {
  EXPECT_EQ(this->session_.follow(TypeParam{&this->calls_})[20], 20);
  EXPECT_EQ(this->calls_, 3021 + 20);
}

TYPED_TEST(EitherEngine, PassesOnAProgramsException) {
  for (const unsigned threads : {1, 2, 7}) {
    const Team team(threads);
    EXPECT_THROW(this->session_.follow(TypeParam{.calls = &this->calls_, .throws_at = 0}), std::domain_error);
    EXPECT_THROW(this->session_.follow(TypeParam{.calls = &this->calls_, .throws_at = 9}), std::domain_error);
  }
}

TYPED_TEST(EitherEngine, RefusesASecondSendToTheNeighbours) {
  EXPECT_THROW(this->session_.follow(TypeParam{.calls = &this->calls_, .repeats_at = 2}), Error);
}

}  // namespace
}  // namespace freshet::test
