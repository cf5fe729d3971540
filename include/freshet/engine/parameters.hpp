#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "freshet/traverse/direction.hpp"

namespace freshet {

struct WeightedId {
  std::string id;
  /// Above 0.
  double weight = 1;
};

/// Vertices that a parameter names. On the command line they come from a file.
using VertexList = std::vector<WeightedId>;

struct LabelledId {
  std::string id;
  std::string label;
};

/// Vertices whose labels are known. On the command line they come from a file.
using LabelList = std::vector<LabelledId>;

/// One vertex that a parameter names.
struct VertexName {
  std::string id;
};

/// A `std::string` is one of a parameter's `choices`.
using Value = std::variant<bool, std::int64_t, double, std::string, VertexName, VertexList, LabelList>;

enum class Presence : std::uint8_t {
  kDefaulted,
  /// Has no default: the algorithm asks whether it was `given`.
  kOptional,
  kRequired,
};

struct Parameter {
  std::string name;
  /// Parameters of several algorithms that agree in name, type and help mean the same, and share a flag.
  std::string help;
  /// The default, which also gives the type.
  Value fallback;
  /// The range of a number, both ends included.
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  Presence presence = Presence::kDefaulted;
  std::vector<std::string> choices;

  /// The values that are allowed, as in "a number from 0 to 0.999".
  std::string allowed() const;
};

/// A value for each parameter of one algorithm.
class Arguments {
 public:
  /// Forces push or pull on an algorithm that chooses between them. Only tests and benchmarks need to.
  Direction direction = Direction::kAuto;

  /// Starts from the defaults.
  explicit Arguments(std::span<const Parameter> parameters);

  /// Throws for an unknown name, and for a value of the wrong type or out of range. A whole number serves for
  /// a real one, and a whole number or a string for a `VertexName`.
  Arguments& set(std::string_view name, Value value);

  /// The first required parameter that has not been set, or null.
  const Parameter* missing() const;

  bool given(std::string_view name) const { return given_[position(name)]; }
  const Value& operator[](std::string_view name) const;
  template <class T>
  const T& get(std::string_view name) const {
    return std::get<T>((*this)[name]);
  }

 private:
  std::size_t position(std::string_view name) const;

  std::vector<Parameter> parameters_;
  std::vector<Value> values_;
  std::vector<bool> given_;
};

}  // namespace freshet
