#pragma once

#include <memory>

#include "algorithms/labels/seeds.hpp"
#include "algorithms/with_width.hpp"
#include "freshet/engine/history.hpp"

namespace freshet::labels {

/// Runs a program that has `seeds`, and `scores(self, total)` for its last round.
template <class P, class Interface>
class Labeller final : public History<P, Interface> {
 public:
  using History<P, Interface>::History;

  Id value(Vertex v) const override { return this->program().seeds.name(verdict(v).label); }
  double confidence(Vertex v) const override { return verdict(v).confidence; }

  void append_columns(std::span<const Vertex> vertices, Table& table) const override {
    append_column(table, "label", vertices, [&](Vertex v) { return value(v); });
    append_column(table, "confidence", vertices, [&](Vertex v) { return confidence(v); });
  }

 private:
  Verdict verdict(Vertex v) const { return judge(this->program().scores(this->self(v), this->total(v))); }
};

/// Runs `P<N>{iterations, seeds, members...}`, with an `N` that holds a score for each label.
template <template <std::size_t> class P, class Interface, class... Members>
std::unique_ptr<Interface> make_labeller(Graph& graph, const typename Interface::Options& options,
                                         Members... members) {
  check_iterations(options.iterations);
  const Seeds seeds(options.seeds);
  return with_width<2, 4, 16, Labelling::kMaxLabels>(
      seeds.label_count(), [&](auto width) -> std::unique_ptr<Interface> {
        return std::make_unique<Labeller<P<width>, Interface>>(
            graph, P<width>{options.iterations, seeds, members...}, options.history);
      });
}

template <std::size_t N>
std::array<double, N> scaled(std::array<double, N> scores, double factor) {
  for (double& score : scores) score *= factor;
  return scores;
}

}  // namespace freshet::labels
