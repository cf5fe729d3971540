#pragma once

// The recompute engine, for vertex programs that reach beyond their neighbours. What such a vertex depends
// on is not in the graph, so every batch runs the program afresh. Only vertices that are awake take part.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "freshet/engine/program_base.hpp"
#include "freshet/engine/superstep.hpp"

namespace freshet {

template <class P>
class Supersteps : public ProgramBase<Supersteps<P>, Algorithm> {
  using Model = Messaging<P>;
  using Message = typename P::Message;
  using World = typename Superstep<P>::World;
  /// One without a message only keeps its vertex awake.
  using Mail = Letter<std::optional<Message>>;

 public:
  struct Options {};
  using Value = typename P::Value;
  static constexpr bool kWeighted = Model::kWeighted;

  Supersteps(Graph& graph, P program, const Options& /*options*/ = {})
      : flow_(graph, along_of<P>()), program_(std::move(program)) {
    require_edges(graph);
  }

  const P& program() const { return program_; }
  const Value& result(Vertex v) const { return values_[v]; }

  void start() override { recompute(); }
  void update(const Delta& /*delta*/) override { recompute(); }
  void recompute() override {
    const Graph& graph = flow_.graph();
    this->touch_everything();
    values_.grow(graph.vertex_bound());
    mail_.clear();
    collect_vertex_ranges(graph.vertex_bound(), mail_, [&](Vertex begin, Vertex end, Buffer<Mail>& found) {
      graph.alive().for_each(begin, end, [&](Vertex v) {
        values_[v] = program_.initial(VertexView(graph, v));
        found.push_back({v, std::nullopt});
      });
    });
    total_ = {};
    messages_ = 0;
    for (Round round = 0; round <= Model::rounds(program_) && !mail_.empty(); ++round) superstep(round);
  }

  std::vector<Figure> figures() const override { return {{"edges_processed", messages_}}; }

 private:
  void superstep(Round round) {
    const Owners owners(mail_.size());
    by_owner_.assign(
        mail_.size(), owners.size(), [&](std::size_t i) { return mail_[i]; },
        [&](std::size_t i) { return owners(mail_[i].to); });
    if (worlds_.size() < owners.size()) worlds_.resize(owners.size());
    owners.run([&](std::size_t group) {
      World& world = worlds_[group];
      world.outbox.clear();
      world.terms.clear();
      world.total = &total_;
      world.messages = 0;
      const std::span<Mail> mine = by_owner_[group];
      std::ranges::stable_sort(mine, {}, &Mail::to);
      Buffer<Message> inbox;
      for (std::size_t i = 0; i < mine.size(); ++i) {
        if (const std::optional<Message>& message = mine[i].message) {
          Model::post(inbox, *message);
          ++world.messages;
        }
        if (i + 1 < mine.size() && mine[i + 1].to == mine[i].to) continue;
        compute(mine[i].to, round, inbox, world);
        inbox.clear();
      }
    });
    mail_.clear();
    append_parts(
        owners.size(), mail_, [&](std::size_t group) -> auto& { return worlds_[group].outbox; });
    total_ = {};
    for (std::size_t group = 0; group < owners.size(); ++group) {
      messages_ += worlds_[group].messages;
      for (const auto& term : worlds_[group].terms) Model::Aggregator::add(total_, term);
    }
  }

  void compute(Vertex v, Round round, std::span<const Message> inbox, World& world) {
    Superstep<P> vertex(VertexView(flow_.graph(), v), values_[v], round, &world);
    program_.compute(vertex, inbox);
    values_[v] = vertex.value;
    if (!vertex.halted_) world.outbox.push_back({v, std::nullopt});
    if (!vertex.sent_) return;
    for (const Adjacency* side : flow_.outward()) {
      side->for_each_edge(v, [&](Vertex to, Weight weight) {
        world.outbox.push_back({to, Model::travel(program_, *vertex.sent_, weight)});
      });
    }
  }

  Flow flow_;
  P program_;
  PlacedArray<Value> values_;
  Buffer<Mail> mail_;
  Groups<Mail> by_owner_;
  std::vector<World> worlds_;
  typename Model::Aggregator::Total total_{};
  std::uint64_t messages_ = 0;
};

}  // namespace freshet
