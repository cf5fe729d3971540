#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "freshet/io/sink.hpp"
#include "freshet/io/source.hpp"

namespace freshet {

enum class Shape : std::uint8_t {
  /// Heavy-tailed degrees; half the links are local, and most are returned.
  kSocial,
  /// Sites of 64 pages that seldom link out: many triangles, slow mixing.
  kWeb,
  /// Graph500's recursive matrix.
  kRmat,
  /// A thinned square lattice: long paths and many bridges. It has under two edges a vertex.
  kRoad,
  /// Pairs drawn uniformly.
  kSparse,
};

enum class IdStyle : std::uint8_t {
  /// From 0 to one below the number of vertices.
  kDense,
  /// Spread over all 64 bits.
  kSparse,
  kText,
};

/// Which of the living edges a deletion takes.
enum class DeletionOrder : std::uint8_t { kOldest, kRandom };

/// What users call these choices.
inline constexpr std::array<std::pair<std::string_view, Shape>, 5> kShapeNames{{{"social", Shape::kSocial},
                                                                                {"web", Shape::kWeb},
                                                                                {"rmat", Shape::kRmat},
                                                                                {"road", Shape::kRoad},
                                                                                {"sparse", Shape::kSparse}}};
inline constexpr std::array<std::pair<std::string_view, IdStyle>, 3> kIdStyleNames{
    {{"dense", IdStyle::kDense}, {"sparse", IdStyle::kSparse}, {"text", IdStyle::kText}}};
inline constexpr std::array<std::pair<std::string_view, DeletionOrder>, 2> kDeletionOrderNames{
    {{"oldest", DeletionOrder::kOldest}, {"random", DeletionOrder::kRandom}}};

struct GeneratorOptions {
  Shape shape = Shape::kSocial;
  /// How many ids there are to draw from. Some may get no edge.
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  std::uint64_t seed = 1;
  IdStyle ids = IdStyle::kDense;

  /// Above 0, asks for this many rows of the update stream that follows the graph, in place of the graph.
  std::uint64_t updates = 0;
  /// The share of the updates that delete, from 0 to 1. They are spread evenly over the stream.
  double deletions = 0.5;
  DeletionOrder deletion_order = DeletionOrder::kOldest;
};

/// Makes exactly `edges` distinct directed edges without loops, in random order, or the updates that follow
/// them: each insertion adds an edge that is absent, and each deletion removes one that is alive. The rows
/// depend on `options` alone. Throws a `kWrongCall`, before any work, for a request that cannot be met.
std::unique_ptr<Source> open_generator(const GeneratorOptions& options);

/// Writes the rows of `open_generator` as a tab-separated edge list or update file. The caller closes
/// `output`.
void write_generated(const GeneratorOptions& options, Output& output);

}  // namespace freshet
