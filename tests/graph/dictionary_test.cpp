#include "freshet/graph/dictionary.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <random>
#include <string>

namespace freshet {
namespace {

using Namer = std::function<std::string(std::uint64_t)>;

Buffer<Vertex> intern(Dictionary& ids, const Rows& rows) {
  const RowSlice all{&rows, 0, rows.size()};
  Buffer<Edge> edges(rows.size());
  Buffer<Vertex> arrived;
  ids.intern({&all, 1}, edges, arrived);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(ids[edges[i].from], rows.sources[i]);
    EXPECT_EQ(ids.find(rows.targets[i]), edges[i].to);
  }
  return arrived;
}

void intern_random(Dictionary& ids, std::uint64_t vertices, int batches, int batch, const Namer& name) {
  std::mt19937_64 random(1);
  for (int i = 0; i < batches; ++i) {
    Rows rows;
    for (int row = 0; row < batch; ++row) rows.add(name(random() % vertices), name(random() % vertices));
    intern(ids, rows);
  }
}

/// The share of ids whose successor has the next number.
double locality(const Dictionary& ids) {
  double pairs = 0;
  double kept = 0;
  for (const Vertex v : ids.sorted()) {
    const Vertex next = ids.find(ids[v].word() + 1);
    pairs += next == kNoVertex ? 0 : 1;
    kept += next == v + 1 ? 1 : 0;
  }
  return kept / pairs;
}

TEST(Dictionary, DenseIdsKeepTheirLocalityInAnyBatchSizeAndFarFromZero) {
  for (const std::uint64_t offset : {0, 1'000'000'000}) {
    for (const int batch : {100, 200'000}) {
      Dictionary ids;
      intern_random(ids, 300'000, 200'000 / batch, batch,
                    [&](std::uint64_t i) { return std::to_string(offset + i); });
      EXPECT_GT(locality(ids), 0.95) << "from " << offset << " in batches of " << batch;
    }
  }
}

TEST(Dictionary, SparseIdsWasteFewNumbers) {
  for (const std::uint64_t gap : {30ULL, 1000ULL, 40'000ULL, 1ULL << 40}) {
    Dictionary ids;
    intern_random(ids, 100'000, 100, 1000, [&](std::uint64_t i) { return std::to_string(i * gap); });
    EXPECT_LT(ids.bound(), 2 * ids.size()) << "ids " << gap << " apart";
  }
}

TEST(Dictionary, EverNewIdsReuseTheNumbersOfThoseThatLeft) {
  for (const std::string prefix : {"", "-", "user"}) {
    Dictionary ids;
    Buffer<Vertex> old;
    for (int batch = 0; batch < 200; ++batch) {
      Rows rows;
      for (int i = 1; i <= 1000; ++i) rows.add_vertex(prefix + std::to_string(batch * 1000 + i));
      Buffer<Vertex> arrived = intern(ids, rows);
      ASSERT_EQ(arrived.size(), 1000);
      for (const Vertex v : old) ASSERT_TRUE(ids.retire(v));
      ids.forget(old);
      old.swap(arrived);
    }
    EXPECT_EQ(ids.size(), 1000);
    EXPECT_EQ(ids.find(prefix + "1"), kNoVertex);
    EXPECT_LT(ids.bound(), 2500) << prefix;
  }
}

TEST(Dictionary, SortsIdsOfAllKinds) {
  Dictionary ids;
  intern_random(ids, 60'000, 2, 30'000, [](std::uint64_t i) {
    const std::array<std::string, 4> prefixes{"", "-1", "900000000000", "a shared prefix "};
    return prefixes[i % 4] + std::to_string(i / 4);
  });
  const Buffer<Vertex> order = ids.sorted();
  ASSERT_EQ(order.size(), ids.size());
  for (std::size_t i = 1; i < order.size(); ++i) ASSERT_LT(ids[order[i - 1]], ids[order[i]]);
}

TEST(Dictionary, SortsTextsThatShareLongBeginningsOrEndInZeros) {
  Dictionary ids;
  intern_random(ids, 90'000, 2, 40'000, [](std::uint64_t i) {
    const std::array<std::string, 3> beginnings{"x", "https://example.org/", std::string(600, 'y')};
    std::string name = beginnings[i % 3];
    for (i /= 3; i > 0; i /= 3) name += std::array{'\0', 'a', '\xff'}[i % 3];
    return name;
  });
  const Buffer<Vertex> order = ids.sorted();
  ASSERT_EQ(order.size(), ids.size());
  for (std::size_t i = 1; i < order.size(); ++i) ASSERT_LT(ids[order[i - 1]], ids[order[i]]);
}

}  // namespace
}  // namespace freshet
