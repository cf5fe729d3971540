#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "freshet/base/function_ref.hpp"
#include "freshet/engine/program_base.hpp"
#include "freshet/runtime/placed_array.hpp"

namespace freshet {

/// Counts the vertices that have each label, where labels are vertices.
class Census {
 public:
  explicit Census(const Graph& graph) : graph_(graph) {}

  std::uint64_t members(Vertex label) const { return members_[label]; }
  std::uint64_t groups() const { return groups_; }
  std::uint64_t largest() const { return largest_; }

  /// Takes in `label(v)` for the vertices in `touched`, which include all that arrived or departed.
  void follow(const Touched& touched, FunctionRef<Vertex(Vertex)> label);

 private:
  void count_all(FunctionRef<Vertex(Vertex)> label);
  void join(Vertex label);
  void leave(Vertex label);

  const Graph& graph_;
  /// For each vertex, the label under which it is counted plus one, or 0.
  PlacedArray<Vertex> counted_;
  PlacedArray<Vertex> members_;
  /// For each size, the number of groups that have it.
  std::vector<Vertex> of_size_{0};
  std::uint64_t groups_ = 0;
  Vertex largest_ = 0;
};

/// A `Grouping` from an engine whose results are labels.
template <class Engine, class Interface>
class GroupsOf : public Interface {
 public:
  /// `plural` is the figure that counts the groups.
  template <class... EngineArguments>
  GroupsOf(const char* plural, Graph& graph, EngineArguments&&... arguments)
      : plural_(plural),
        graph_(graph),
        engine_(graph, std::forward<EngineArguments>(arguments)...),
        census_(graph) {
    engine_.report_to(&moved_);
  }

  Vertex label(Vertex v) const override { return engine_.result(v); }
  std::uint64_t members(Vertex label) const override { return census_.members(label); }
  Id label_id(Vertex v) const { return graph_.ids()[label(v)]; }

  void start() override {
    engine_.start();
    follow();
  }
  void recompute() override {
    engine_.recompute();
    follow();
  }
  void update(const Delta& delta) override {
    engine_.update(delta);
    moved_.add(delta.arrived);
    moved_.add(delta.departed);
    follow();
  }

  void append_columns(std::span<const Vertex> vertices, Table& table) const override {
    append_column(table, "label", vertices, [&](Vertex v) { return label_id(v); });
  }
  std::vector<Figure> figures() const override {
    std::vector<Figure> all = engine_.figures();
    all.insert(all.begin(), {{plural_, census_.groups()}, {"largest", census_.largest()}});
    return all;
  }

 private:
  void follow() {
    census_.follow(moved_, [&](Vertex v) { return engine_.result(v); });
    if (Touched* touched = this->touched()) {
      touched->everything |= moved_.everything;
      touched->add(moved_.vertices);
    }
    moved_.everything = false;
    moved_.vertices.clear();
  }

  const char* plural_;
  const Graph& graph_;
  Engine engine_;
  Touched moved_;
  Census census_;
};

}  // namespace freshet
