#pragma once

// The vertex-centric model of Pregel and Gelly: what a program is, and what it can do in a superstep.

#include <cstdint>
#include <optional>
#include <span>

#include "freshet/base/error.hpp"
#include "freshet/engine/history/program.hpp"
#include "freshet/traverse/mailbox.hpp"

namespace freshet {

namespace messaging {

template <class P>
struct SentOf {
  using Type = typename P::Message;
};
template <class P>
requires requires { typename P::Sent; }
struct SentOf<P> {
  using Type = typename P::Sent;
};

template <class P>
struct AggregatorOf {
  using Type = Sum<int>;
};
template <class P>
requires requires { typename P::Aggregator; }
struct AggregatorOf<P> {
  using Type = typename P::Aggregator;
};

}  // namespace messaging

/// What a program leaves out is filled in here.
template <class P>
struct Messaging {
  using Message = typename P::Message;

  static constexpr bool kCombines = requires(Message message) { P::combine(message, message); };
  static constexpr bool kSendsAnywhere = requires { requires P::kSendsAnywhere; };
  static constexpr bool kAggregates = requires { typename P::Aggregator; };
  /// Whether a vertex depends on its neighbours alone, which the history engine needs.
  static constexpr bool kIsLocal = !kSendsAnywhere && !kAggregates;

  /// What a vertex sends to its neighbours, before an edge makes a message of it.
  using Sent = typename messaging::SentOf<P>::Type;
  using Aggregator = typename messaging::AggregatorOf<P>::Type;

  static constexpr bool kWeighted = requires(const P program, Sent sent) { program.travel(sent, Weight{}); };

  static Message travel([[maybe_unused]] const P& program, const Sent& sent, [[maybe_unused]] Weight weight) {
    if constexpr (kWeighted) {
      return program.travel(sent, weight);
    } else if constexpr (requires { program.travel(sent); }) {
      return program.travel(sent);
    } else {
      return sent;
    }
  }

  static void post(Buffer<Message>& inbox, const Message& message) {
    if constexpr (kCombines) {
      if (!inbox.empty()) return void(inbox[0] = P::combine(inbox[0], message));
    }
    inbox.push_back(message);
  }

  /// The number of the last superstep that may run.
  static Round rounds([[maybe_unused]] const P& program) {
    if constexpr (requires { program.rounds; }) {
      return program.rounds;
    } else {
      return kUntilSettled;
    }
  }
};

template <class P>
class Supersteps;
template <class P>
struct VertexCentric;

/// One vertex in one superstep.
template <class P>
class Superstep : public VertexView {
  using Model = Messaging<P>;
  using Message = typename P::Message;
  using Aggregator = typename Model::Aggregator;

 public:
  typename P::Value value;

  /// From 0.
  Round superstep() const { return round_; }
  /// Sleeps from the next superstep until a message comes. The run ends when all vertices sleep.
  void halt() { halted_ = true; }

  /// Sends along every edge, at most once in a superstep.
  void send_to_neighbours(const typename Model::Sent& sent) {
    if (sent_)
      throw Error("a vertex sent to its neighbours twice in one superstep; send one message that holds both");
    sent_ = sent;
  }

  /// Sends to any vertex, and says whether the graph has it.
  bool send(Id to, const Message& message) {
    static_assert(Model::kSendsAnywhere,
                  "declare `static constexpr bool kSendsAnywhere = true` in the program");
    const Vertex v = graph().ids().find(to);
    if (v != kNoVertex) world_->outbox.push_back({v, message});
    return v != kNoVertex;
  }

  /// Adds to the total that all vertices see in the next superstep.
  void aggregate(const typename Aggregator::Term& term) {
    static_assert(Model::kAggregates, "declare an `Aggregator` in the program");
    world_->terms.push_back(term);
  }
  /// The total of what was added in the superstep before.
  const typename Aggregator::Total& aggregated() const {
    static_assert(Model::kAggregates, "declare an `Aggregator` in the program");
    return *world_->total;
  }

 private:
  friend Supersteps<P>;
  friend VertexCentric<P>;

  /// What lies beyond the neighbours, for one task.
  struct alignas(64) World {
    Buffer<Letter<std::optional<Message>>> outbox;
    Buffer<typename Aggregator::Term> terms;
    const typename Aggregator::Total* total = nullptr;
    std::uint64_t messages = 0;
  };

  Superstep(VertexView vertex, const typename P::Value& held, Round round, World* world = nullptr)
      : VertexView(vertex), value(held), round_(round), world_(world) {}

  Round round_;
  World* world_;
  bool halted_ = false;
  std::optional<typename Model::Sent> sent_;
};

/// A program in which each vertex reads its messages, changes its value and sends. docs/programs.md
/// describes the members.
template <class P>
concept VertexProgram = Storable<typename P::Value> &&
    requires(const P program, Superstep<P>& vertex, std::span<const typename P::Message> messages) {
  program.compute(vertex, messages);
};

}  // namespace freshet
