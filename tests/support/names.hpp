#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/oracle.hpp"

namespace freshet::test {

enum class Naming : std::uint8_t {
  /// A node's id is its number.
  kDense,
  kSparse,
  /// Half below zero, half from zero up.
  kNegative,
  kText,
  /// All of these, and text that looks like numbers.
  kMixed,
};

/// The ids of a test's nodes.
class Names {
 public:
  Names(Node nodes, Naming naming);

  const std::string& operator[](Node node) const { return spellings_[node]; }
  Node size() const { return static_cast<Node>(spellings_.size()); }
  /// The nodes in the order of their ids, found without `Id`.
  const std::vector<Node>& ascending() const { return ascending_; }

  Rows rows(const Batch& batch) const;

 private:
  std::vector<std::string> spellings_;
  std::vector<Node> ascending_;
};

}  // namespace freshet::test
