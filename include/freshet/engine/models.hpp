#pragma once

// The three models of Flink's Gelly, as layers: gather-sum-apply and scatter-gather programs become vertex
// programs, and a vertex program that talks to its neighbours alone becomes a history program.

#include <optional>
#include <span>
#include <utility>

#include "freshet/engine/program_base.hpp"
#include "freshet/engine/superstep.hpp"

namespace freshet {

/// A vertex program as a history program: a round is a superstep, and a value holds what the vertex sent.
template <class P>
struct VertexCentric {
  using Model = Messaging<P>;
  using Message = typename P::Message;
  static constexpr Along kAlong = along_of<P>();
  /// Thanks to the stamp.
  static constexpr bool kSteady = true;

  struct Value {
    typename P::Value value;
    std::optional<typename Model::Sent> sent;
    bool awake;
    /// The superstep, while the vertex sends or is awake. That is a change, which keeps it and its
    /// neighbours in the working set.
    Round stamp;

    bool operator==(const Value&) const = default;
  };

  struct Aggregation {
    using Term = std::optional<Message>;
    using Total = Buffer<Message>;

    static void add(Total& inbox, const Term& term) {
      if (term) Model::post(inbox, *term);
    }
  };

  explicit VertexCentric(P source) : program(std::move(source)), rounds(Model::rounds(program)) {}

  P program;
  Round rounds;

  Value initial(VertexView v) const { return compute(v, program.initial(v), {}, 0); }

  std::optional<Message> contribute(const Value& from, Weight weight) const requires Model::kWeighted {
    return arriving(from, weight);
  }
  std::optional<Message> contribute(const Value& from) const { return arriving(from, 1); }

  Value apply(VertexView v, const Buffer<Message>& inbox, const Value& previous, Round round) const {
    if (inbox.empty() && !previous.awake) return {previous.value, std::nullopt, false, 0};
    return compute(v, previous.value, inbox, round);
  }

  auto show(const Value& state) const { return shown_by(program, state.value); }

 private:
  std::optional<Message> arriving(const Value& from, Weight weight) const {
    return from.sent ? std::optional(Model::travel(program, *from.sent, weight)) : std::nullopt;
  }

  Value compute(VertexView v, const typename P::Value& value, std::span<const Message> inbox,
                Round round) const {
    Superstep<P> vertex(v, value, round);
    program.compute(vertex, inbox);
    return {vertex.value, vertex.sent_, !vertex.halted_, vertex.sent_ || !vertex.halted_ ? round + 1 : 0};
  }
};

/// A vertex whose value has changed scatters messages, and one that gets any gathers them into its next
/// value.
template <class P>
concept ScatterGatherProgram = requires(const P program, typename P::Value value, Superstep<P>& vertex,
                                        std::span<const typename P::Message> messages) {
  program.scatter(vertex);
  { program.gather(value, messages) } -> std::convertible_to<typename P::Value>;
};

template <ScatterGatherProgram P>
struct ScatterGather : P {
  explicit ScatterGather(P source) : P(std::move(source)) {}

  void compute(auto& vertex, std::span<const typename P::Message> messages) const {
    vertex.halt();
    if (vertex.superstep() > 0) {
      const typename P::Value next = this->gather(vertex.value, messages);
      if (std::exchange(vertex.value, next) == next) return;
    }
    this->scatter(vertex);
  }
};

/// A vertex gathers a term from each neighbour whose value has changed, sums them, and applies the sum.
template <class P>
concept GatherSumApplyProgram = requires(const P program, typename P::Value value, typename P::Term term) {
  { P::sum(term, term) } -> std::convertible_to<typename P::Term>;
  { program.apply(value, term) } -> std::convertible_to<typename P::Value>;
};

template <GatherSumApplyProgram P>
struct GatherSumApply : P {
  using Sent = typename P::Value;
  using Message = typename P::Term;

  explicit GatherSumApply(P source) : P(std::move(source)) {}

  template <class... Weights>
  auto travel(const Sent& value, Weights... weight) const
      -> decltype(std::declval<const P&>().gather(value, weight...)) {
    return P::gather(value, weight...);
  }
  static Message combine(const Message& a, const Message& b) { return P::sum(a, b); }
  static void scatter(auto& vertex) { vertex.send_to_neighbours(vertex.value); }
  Sent gather(const Sent& value, std::span<const Message> sum) const { return this->apply(value, sum[0]); }
};

}  // namespace freshet
