// Ligra's AdjacencyGraph: after that word, the counts n and m, the n offsets at which each vertex's edges
// start, the m targets, and in a WeightedAdjacencyGraph the m weights.

#include <fmt/core.h>

#include "io/declared_vertices.hpp"
#include "io/text.hpp"
#include "io/word_source.hpp"

namespace freshet::io {
namespace {

class LigraSource final : public WordSource {
 public:
  LigraSource(const std::string& path, const ReadOptions& options)
      : WordSource(path, options, InputFormat::kLigra, "#%", kHeadWords) {
    const std::string word = head().ids.size() < kHeadWords ? "" : lowered(head().ids[0].to_string());
    weighted_ = word == "weightedadjacencygraph";
    if (!weighted_ && word != "adjacencygraph")
      refuse(1, "it does not start with \"AdjacencyGraph\" and the counts of vertices and edges");
    vertices_ = whole_number(head(), 1);
    edges_ = whole_number(head(), 2);
    check_declared(vertices_, head().number_at(1));
    if (edges_ > kMaxEdges || (vertices_ == 0 && edges_ != 0))
      refuse(head().number_at(2), fmt::format("{} edges are too many", edges_));
    offsets_.resize(vertices_);
  }

  std::uint64_t vertices() const { return vertices_; }

  std::string description() const override {
    return fmt::format("{}: Ligra graph of {} vertices and {} edges{}", name(), vertices_, edges_,
                       weighted_ ? " with weights" : "");
  }

 private:
  static constexpr std::size_t kHeadWords = 3;
  static constexpr std::uint64_t kMaxEdges = std::uint64_t{1} << 40;

  bool has_weights() const override { return weighted_; }
  std::uint64_t first_target() const { return kHeadWords + vertices_; }
  std::uint64_t word_count() const { return first_target() + edges_ * (weighted_ ? 2 : 1); }

  /// Calls `visit(i, k)` for each word `i` of the piece that is word `k` of the `count` from `first` on.
  template <class Visit>
  static void visit_section(const Words& words, std::uint64_t first, std::uint64_t count,
                            const Visit& visit) {
    const std::uint64_t end = std::min(first + count, words.words_before + words.ids.size());
    for (std::uint64_t place = std::max(first, words.words_before); place < end; ++place)
      visit(place - words.words_before, place - first);
  }

  void prepare(const Words& end) override {
    if (keeps_weights() && end.words_before > first_target())
      targets_.resize(std::min(edges_, end.words_before - first_target()));
  }

  /// What is kept here is checked by `convert`, whose faults come in order.
  void gather(const Words& words) override {
    visit_section(words, kHeadWords, vertices_,
                  [&](std::size_t i, std::uint64_t vertex) { offsets_[vertex] = words.ids.words[i]; });
    visit_section(words, first_target(), targets_.size(), [&](std::size_t i, std::uint64_t edge) {
      targets_[edge] = static_cast<Vertex>(words.ids.words[i]);
    });
  }

  void convert(const Words& words, Rows& rows) override {
    visit_section(words, kHeadWords, vertices_, [&](std::size_t i, std::uint64_t vertex) {
      const std::uint64_t offset = whole_number(words, i);
      if (vertex == 0 ? offset != 0 : offset < offsets_[vertex - 1] || offset > edges_)
        refuse(words.number_at(i), fmt::format("offset {} does not ascend from 0 to {}", offset, edges_));
    });
    // The first offset that is beyond the edge at hand.
    auto beyond = offsets_.begin();
    const auto source_of = [&](std::uint64_t edge) {
      if (rows.size() == 0) beyond = std::ranges::upper_bound(offsets_, edge);
      while (beyond != offsets_.end() && *beyond <= edge) ++beyond;
      return static_cast<std::uint64_t>(beyond - offsets_.begin()) - 1;
    };
    visit_section(words, first_target(), edges_, [&](std::size_t i, std::uint64_t edge) {
      const std::uint64_t target = whole_number(words, i);
      if (target >= vertices_)
        refuse(words.number_at(i), fmt::format("vertex {} is not from 0 to {}", target, vertices_ - 1));
      if (!keeps_weights()) rows.add(source_of(edge), target);
    });
    visit_section(words, first_target() + edges_, keeps_weights() ? edges_ : 0,
                  [&](std::size_t i, std::uint64_t edge) {
                    rows.add(source_of(edge), targets_[edge], weight(words, i));
                  });
    visit_section(words, word_count(), 1, [&](std::size_t i, std::uint64_t) {
      refuse(words.number_at(i),
             fmt::format("it has more numbers than {} vertices and {} edges take", vertices_, edges_));
    });
  }

  void check_end(const Words& end) const override {
    if (end.words_before == word_count()) return;
    refuse(end.numbers_before, fmt::format("the file ends {} numbers short of its {} vertices and {} edges",
                                           word_count() - end.words_before, vertices_, edges_));
  }

  bool weighted_ = false;
  std::uint64_t vertices_ = 0;
  std::uint64_t edges_ = 0;
  Buffer<std::uint64_t> offsets_;
  /// Kept until their weights come, if those are read.
  Buffer<Vertex> targets_;
};

}  // namespace

std::unique_ptr<Source> open_ligra(const std::string& path, const ReadOptions& options) {
  auto source = std::make_unique<LigraSource>(path, options);
  const std::uint64_t vertices = source->vertices();
  return with_vertices(std::move(source), numbered_vertices(0, vertices));
}

}  // namespace freshet::io
