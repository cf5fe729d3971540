#pragma once

// What the tests of users' programs have in common.

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "freshet/freshet.hpp"
#include "support/trial.hpp"

namespace freshet::test {

using Number = std::int64_t;
using Numbers = std::vector<Number>;
using Arcs = std::vector<PlainGraph::Link>;

/// A number below 1000 that depends on the id alone.
inline Number mark(Id id) {
  return static_cast<Number>(std::hash<Id>()(id) * 0x9e3779b97f4a7c15U >> 32) % 1000;
}

inline Numbers marks(const PlainGraph& graph) {
  Numbers numbers;
  for (const Id id : graph.ids) numbers.push_back(mark(id));
  return numbers;
}

inline Arcs reversed(Arcs arcs) {
  for (PlainGraph::Link& arc : arcs) std::swap(arc.from, arc.to);
  return arcs;
}

/// A small whole number for any weight.
inline Number rough(Weight weight) { return weight < 4 ? static_cast<Number>(weight) : 4; }

template <class P>
Description description_of(P program) {
  return describe_program({.name = "own"}, [program](const Arguments&) { return program; });
}

/// Holds a program to `reference` on every random stream, in every tuning.
inline void expect_like(Description description, const std::function<Table(const PlainGraph&)>& reference) {
  description.reference = [&](const PlainGraph& graph, const Arguments&) { return reference(graph); };
  const std::vector<Arguments> tunings = every_tuning(description, description.defaults());
  for (const Tale& tale : short_tales()) {
    SCOPED_TRACE(tale.name);
    expect_conformance(tale.story, description, tunings);
  }
  const Tale& tale = long_tales().front();
  SCOPED_TRACE(tale.name);
  expect_conformance(tale.story, description, {tunings[0], tunings[1]}, {.threads = 2});
  expect_conformance(tale.story, description, {tunings[1]}, {.threads = 7, .watched = false});
}

inline void expect_like(Description description, const std::function<Numbers(const PlainGraph&)>& loop) {
  expect_like(std::move(description), [&](const PlainGraph& graph) {
    const Numbers numbers = loop(graph);
    return Table{{{"own", IntegerColumn(numbers.begin(), numbers.end())}}};
  });
}

/// The edges from each of 0 to `count` to the next.
inline Rows path_rows(int count) {
  Rows rows;
  for (int v = 0; v < count; ++v) rows.add(v, v + 1);
  return rows;
}

}  // namespace freshet::test
