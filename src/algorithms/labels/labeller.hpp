#pragma once

#include <array>
#include <bit>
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

/// A program on arrays of doubles that passes on only their upper halves. A round's time goes into reading
/// values at random, so their size decides it. Unlike floats, these have the whole range.
template <class P>
struct Shortened : P {
  /// From here on, an epsilon is far wider than the rounding.
  static constexpr double kLeastEpsilon = 1e-4;
  using Long = typename P::Value;
  using Value = std::array<std::uint32_t, std::tuple_size_v<Long>>;

  Value initial(const typename P::Self& self) const { return narrow(P::initial(self)); }
  Long contribute(const Value& from, Weight weight) const { return P::contribute(widen(from), weight); }
  Value apply(const typename P::Self& self, const Long& total) const { return narrow(P::apply(self, total)); }
  static double distance(const Value& a, const Value& b) {
    return history::relative_distance(widen(a), widen(b));
  }

  static Value narrow(const Long& values) {
    Value halves;
    for (std::size_t i = 0; i < halves.size(); ++i)
      halves[i] = static_cast<std::uint32_t>((std::bit_cast<std::uint64_t>(values[i]) + (1U << 31)) >> 32);
    return halves;
  }
  static Long widen(const Value& halves) {
    Long values;
    for (std::size_t i = 0; i < halves.size(); ++i)
      values[i] = std::bit_cast<double>(std::uint64_t{halves[i]} << 32);
    return values;
  }
};

/// Runs `P<N>{iterations, seeds, members...}`, with an `N` that holds a score for each label.
template <template <std::size_t> class P, class Interface, class... Members>
std::unique_ptr<Interface> make_labeller(Graph& graph, const typename Interface::Options& options,
                                         Members... members) {
  check_iterations(options.iterations);
  const Seeds seeds(options.seeds);
  return with_width<2, 4, 16, Labelling::kMaxLabels>(
      seeds.label_count(), [&](auto width) -> std::unique_ptr<Interface> {
        using Program = P<width>;
        const auto run = [&]<class Q>(Q program) {
          return std::make_unique<Labeller<Q, Interface>>(graph, std::move(program), options.history);
        };
        const Program program{options.iterations, seeds, members...};
        if constexpr (width <= 4 && std::is_same_v<typename Program::Value::value_type, double>) {
          if (options.history.epsilon >= Shortened<Program>::kLeastEpsilon)
            return run(Shortened<Program>{program});
        }
        return run(program);
      });
}

template <std::size_t N>
std::array<double, N> scaled(std::array<double, N> scores, double factor) {
  for (double& score : scores) score *= factor;
  return scores;
}

}  // namespace freshet::labels
