#include "freshet/engine/round_parameters.hpp"

#include "freshet/base/error.hpp"

namespace freshet {

Parameter iterations_parameter(Round fallback) {
  return {"iterations", "the number of synchronous iterations", std::int64_t{fallback}, 1, kMaxIterations};
}

Parameter history_rounds_parameter() {
  return {"history-rounds",   "keep only so many rounds, and compute the rest after each batch",
          std::int64_t{0},    0,
          2 * kMaxIterations, Presence::kOptional};
}

Parameter epsilon_parameter() {
  return {"epsilon", "pass a value on only once it has moved by more than this share", 0.0, 0, 0.5};
}

void check_iterations(Round count) {
  Arguments({{iterations_parameter(1)}}).set("iterations", std::int64_t{count});
}

void require_exact(const Arguments& arguments) {
  if (arguments.get<double>("epsilon") == 0) return;
  throw Error(
      "this result has no known bound under an epsilon, so it cannot be verified; drop one of the two",
      Error::Kind::kWrongCall);
}

Round iterations(const Arguments& arguments) {
  return static_cast<Round>(arguments.get<std::int64_t>("iterations"));
}

HistoryOptions history_options(const Arguments& arguments, bool with_epsilon) {
  HistoryOptions options{.direction = arguments.direction};
  if (arguments.given("history-rounds"))
    options.history_rounds = static_cast<Round>(arguments.get<std::int64_t>("history-rounds"));
  if (with_epsilon) options.epsilon = arguments.get<double>("epsilon");
  return options;
}

}  // namespace freshet
