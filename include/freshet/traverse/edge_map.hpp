#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>

#include "freshet/graph/graph.hpp"
#include "freshet/traverse/direction.hpp"
#include "freshet/traverse/frontier.hpp"
#include "freshet/traverse/mailbox.hpp"

namespace freshet {

/// One step of a traversal, written once for both push and pull.
template <class T>
concept Step = Receiver<T> && requires(const T step, Vertex v, Weight weight) {
  /// What goes along an edge, if anything. It must not depend on what the step's `receive` changes.
  { step.send(Edge{v, v}, weight) } -> std::same_as<std::optional<typename T::Message>>;
  /// Whether `v` still has use for messages. A push may deliver some after this has turned false.
  { step.wants(v) } -> std::same_as<bool>;
};

enum class Along : bool { kOutEdges, kAllEdges };

/// Sends a message along each edge of a frontier: by pushing them to their owners while the frontier is
/// small, and by letting all vertices pull once it is not.
template <Step S>
class EdgeMap {
 public:
  using Tally = typename S::Tally;

  EdgeMap(const Graph& graph, Along along, Direction direction)
      : graph_(graph),
        direction_(direction),
        both_sides_(along == Along::kAllEdges && !graph.options().undirected) {}

  /// The number of messages that `frontier` would send.
  std::uint64_t volume(const Frontier& frontier) const {
    return vertex_map<std::uint64_t>(frontier, [&](Vertex v, std::uint64_t& sum) {
      sum += graph_.out().degree(v) + (both_sides_ ? graph_.in().degree(v) : 0);
    });
  }

  /// Adds to `next` the vertices that `step` picks.
  Tally operator()(const Frontier& frontier, const S& step, Frontier& next) {
    const std::uint64_t all =
        (both_sides_ || graph_.options().undirected ? 2 : 1) * graph_.edge_count() + graph_.vertex_bound();
    const bool pull =
        direction_ == Direction::kAuto ? volume(frontier) * kPushCost > all : direction_ == Direction::kPull;
    return pull ? pull_from(frontier, step, next) : push_from(frontier, step, next);
  }

  /// For messages that follow no edge.
  Mailbox<S>& mailbox() { return mailbox_; }

 private:
  using Mail = typename Mailbox<S>::Mail;

  /// A pushed message costs about as much as a pull spends on this many edges.
  static constexpr std::uint64_t kPushCost = 16;
  static constexpr std::size_t kSendersPerTask = 256;
  /// A push goes in rounds, whose letters stay in the cache.
  static constexpr std::size_t kSendersPerThread = 32 * kSendersPerTask;

  Tally push_from(const Frontier& frontier, const S& step, Frontier& next) {
    Tally total{};
    for (std::span<const Vertex> left = frontier.vertices(); !left.empty();) {
      const std::size_t round = left.size() <= kSendersPerThread
                                    ? left.size()
                                    : std::min(left.size(), kSendersPerThread * thread_count());
      outbox_.clear();
      parallel_collect(round, kSendersPerTask, outbox_,
                       [&](std::size_t begin, std::size_t end, Buffer<Mail>& mail) {
                         write_letters(graph_.out(), left.subspan(begin, end - begin), step, mail);
                         if (both_sides_)
                           write_letters(graph_.in(), left.subspan(begin, end - begin), step, mail);
                       });
      total += mailbox_.deliver(
          outbox_.size(), [&](std::size_t i) { return outbox_[i]; }, step, next);
      left = left.subspan(round);
    }
    return total;
  }

  static void write_letters(const Adjacency& side, std::span<const Vertex> senders, const S& step,
                            Buffer<Mail>& mail) {
    pipeline(
        0, senders.size(), [&](std::size_t i) { side.prefetch_header(senders[i]); },
        [&](std::size_t i) { side.prefetch_edges(senders[i]); },
        [&](std::size_t i) {
          side.for_each_edge(senders[i], [&](Vertex to, Weight weight) {
            if (!step.wants(to)) return;
            if (const auto message = step.send({senders[i], to}, weight)) mail.push_back({to, *message});
          });
        });
  }

  Tally pull_from(const Frontier& frontier, const S& step, Frontier& next) {
    const Vertex bound = graph_.vertex_bound();
    return mailbox_.receive(divide_up(bound, kRangeSize), next, [&](const auto& task) {
      for_vertex_ranges(bound, [&](Vertex begin, Vertex end) {
        task(begin / kRangeSize, [&](Tally& tally, Buffer<Vertex>& found) {
          graph_.alive().for_each(begin, end, [&](Vertex to) {
            const auto satisfied = [&](Vertex from, Weight weight) {
              if (!frontier.contains(from)) return false;
              const auto message = step.send({from, to}, weight);
              if (message && step.receive(to, *message, tally)) next.add_owned(to, found);
              return !step.wants(to);
            };
            if (step.wants(to) && !graph_.in().any_edge(to, satisfied) && both_sides_)
              graph_.out().any_edge(to, satisfied);
          });
        });
      });
    });
  }

  const Graph& graph_;
  Direction direction_;
  bool both_sides_;
  Buffer<Mail> outbox_;
  Mailbox<S> mailbox_;
};

}  // namespace freshet
