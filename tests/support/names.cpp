#include "support/names.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace freshet::test {
namespace {

/// These compare as ids should: negative integers, other integers, and then text.
struct Spelling {
  bool text = false;
  std::int64_t negative = 0;
  std::uint64_t value = 0;
  std::string bytes;

  auto key() const { return std::tie(text, negative, value, bytes); }
};

Spelling unsigned_id(std::uint64_t value) { return {.value = value, .bytes = std::to_string(value)}; }
Spelling signed_id(std::int64_t value) {
  return value < 0 ? Spelling{.negative = value, .bytes = std::to_string(value)} : unsigned_id(value);
}
Spelling text_id(std::string bytes) { return {.text = true, .bytes = std::move(bytes)}; }

Spelling spell(Node node, Node nodes, Naming naming) {
  // An odd factor makes this one-to-one.
  const std::uint64_t scattered = (node + std::uint64_t{1}) * 0x9e3779b97f4a7c15;
  switch (naming) {
    case Naming::kDense:
      return unsigned_id(node);
    case Naming::kSparse:
      return unsigned_id(scattered);
    case Naming::kNegative:
      return signed_id(std::int64_t{nodes / 2} - node);
    case Naming::kText:
      return text_id((node % 3 == 0 ? "é" : "v") + std::to_string(node) + std::string(node % 40, 'x'));
    case Naming::kMixed:
      break;
  }
  if (node % 8 == 1) return text_id("0" + std::to_string(node - 1));
  if (node % 8 == 3) return text_id("v" + std::to_string(node));
  if (node % 8 == 5) return signed_id(static_cast<std::int64_t>(scattered));
  if (node % 8 == 7) return unsigned_id(~std::uint64_t{node / 8});
  return unsigned_id(node);
}

}  // namespace

Names::Names(Node nodes, Naming naming) : ascending_(nodes) {
  std::vector<Spelling> spelt;
  for (Node node = 0; node < nodes; ++node) {
    spelt.push_back(spell(node, nodes, naming));
    spellings_.push_back(spelt.back().bytes);
  }
  std::iota(ascending_.begin(), ascending_.end(), 0);
  std::ranges::sort(ascending_, {}, [&](Node node) { return spelt[node].key(); });
}

Rows Names::rows(const Batch& batch) const {
  Rows result;
  for (const Change& change : batch) {
    result.append(change.op, spellings_[change.from], spellings_[change.to], change.weight);
  }
  return result;
}

}  // namespace freshet::test
