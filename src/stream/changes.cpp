#include "freshet/stream/changes.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "freshet/base/error.hpp"
#include "freshet/engine/tables.hpp"
#include "freshet/runtime/groups.hpp"
#include "stream/listed_column.hpp"
#include "stream/pieces.hpp"

namespace freshet {

class Changes::State {
 public:
  State(Results results, double threshold) : results_(std::move(results)), graph_(results_.graph()) {
    Table shape = results_.values({});
    for (std::size_t i = 0; i < shape.columns.size(); ++i) {
      columns_.emplace_back(std::move(shape.columns[i]), results_.fields()[i], graph_.ids(), threshold);
    }
  }

  void note(const Delta& delta) {
    arrived_.insert(arrived_.end(), delta.arrived.begin(), delta.arrived.end());
    departed_.insert(departed_.end(), delta.departed.begin(), delta.departed.end());
  }

  void collect(std::uint64_t batch, bool everything) {
    batch_ = batch;
    for (Bitmap* bitmap : {&known_, &added_, &seen_}) bitmap->grow(graph_.vertex_bound());
    parallel_for(listed_.size(), kLightGrain, [&](std::size_t i) { added_.release(listed_[i]); });
    listed_.clear();
    suspects_.clear();
    for (ListedColumn& column : columns_) everything = !column.begin(suspects_) || everything;
    for (const Follower* follower : results_.followers())
      everything = everything || follower->touched.everything;
    everything ? examine_everything() : examine_touched();
    parallel_filter(departed_, listed_, [&](Vertex v) { return known_.release(v); });
    arrived_.clear();
    departed_.clear();
    graph_.ids().sort(listed_);
  }

  std::span<const Vertex> listed() const { return listed_; }

  Table rows(std::span<const Vertex> vertices) const {
    return build_table(vertices.size(), [&](std::size_t begin, std::size_t end) {
      const std::span<const Vertex> some = vertices.subspan(begin, end - begin);
      IdColumn kinds;
      for (const Vertex v : some)
        kinds.push_back(Id::known_text(!known_[v] ? "removed" : added_[v] ? "added" : "changed"));
      Table table;
      table.columns.push_back({"batch", IntegerColumn(some.size(), static_cast<std::int64_t>(batch_))});
      table.columns.push_back({"change", std::move(kinds)});
      table.columns.push_back({"vertex", graph_.ids().column(some)});
      for (const ListedColumn& column : columns_) table.columns.push_back(column.values(some));
      if (graph_.options().bipartite) show_kinds(table);
      return table;
    });
  }

 private:
  static constexpr std::size_t kWordGrain = kHeavyGrain / Bitmap::kWordBits;
  static_assert(ScaleTree::kFanOut == Bitmap::kWordBits);

  void examine_everything() {
    for (ListedColumn& column : columns_) column.expect_everything();
    const auto examine_words = [&](std::size_t begin, std::size_t end, Buffer<Vertex>& found) {
      Buffer<Vertex> vertices;
      graph_.alive().for_each(static_cast<Vertex>(begin * Bitmap::kWordBits),
                              static_cast<Vertex>(end * Bitmap::kWordBits),
                              [&](Vertex v) { vertices.push_back(v); });
      examine(vertices, found);
    };
    parallel_collect(graph_.vertex_bound() / Bitmap::kWordBits, kWordGrain, listed_, examine_words);
  }

  void examine_touched() {
    candidates_.clear();
    const auto is_new = [&](Vertex v) { return graph_.alive()[v] && seen_.claim(v); };
    parallel_collect(suspects_.size(), kWordGrain, candidates_,
                     [&](std::size_t begin, std::size_t end, Buffer<Vertex>& found) {
                       for (std::size_t i = begin; i < end; ++i) {
                         graph_.alive().for_each(suspects_[i], suspects_[i] + ScaleTree::kFanOut,
                                                 [&](Vertex v) {
                                                   if (is_new(v)) found.push_back(v);
                                                 });
                       }
                     });
    parallel_filter(arrived_, candidates_, is_new);
    for (const Follower* follower : results_.followers())
      parallel_filter(follower->touched.vertices, candidates_, is_new);
    parallel_collect(candidates_.size(), kHeavyGrain, listed_,
                     [&](std::size_t begin, std::size_t end, Buffer<Vertex>& found) {
                       const std::span<const Vertex> some =
                           std::span(candidates_).subspan(begin, end - begin);
                       for (const Vertex v : some) seen_.release(v);
                       examine(some, found);
                     });
  }

  /// Appends those of `vertices` that are to be listed to `found`, and remembers their values.
  void examine(std::span<const Vertex> vertices, Buffer<Vertex>& found) {
    const Table now = results_.values(vertices);
    for (std::size_t row = 0; row < vertices.size(); ++row) {
      const Vertex v = vertices[row];
      bool listed = known_.claim(v) && added_.claim(v);
      for (std::size_t c = 0; c < columns_.size() && !listed; ++c)
        listed = columns_[c].differs(v, now.columns[c], row);
      for (std::size_t c = 0; c < columns_.size(); ++c) columns_[c].settle(v, now.columns[c], row, listed);
      if (listed) found.push_back(v);
    }
  }

  Results results_;
  const Graph& graph_;
  std::deque<ListedColumn> columns_;
  /// The vertices that have been listed as added, and not yet as removed.
  Bitmap known_;

  std::uint64_t batch_ = 0;
  Buffer<Vertex> listed_;
  /// Marks those of `listed_` that are new.
  Bitmap added_;

  Buffer<Vertex> arrived_;
  Buffer<Vertex> departed_;
  Buffer<Vertex> suspects_;
  Buffer<Vertex> candidates_;
  /// Marks `candidates_` while they are gathered.
  Bitmap seen_;
};

Changes::Changes(Results results, double threshold, std::uint64_t batch) {
  if (!std::isfinite(threshold) || threshold < 0)
    throw Error("the threshold of a change must be 0 or more", Error::Kind::kWrongCall);
  state_ = std::make_unique<State>(std::move(results), threshold);
  state_->collect(batch, true);
}

Changes::~Changes() = default;

void Changes::note(const Delta& delta) { state_->note(delta); }

void Changes::collect(std::uint64_t batch) { state_->collect(batch, false); }

std::size_t Changes::size() const { return state_->listed().size(); }

Table Changes::table() const { return state_->rows(state_->listed()); }

void Changes::write(Sink& sink) const {
  write_pieces(sink, state_->listed(), [&](std::span<const Vertex> some) { return state_->rows(some); });
}

}  // namespace freshet
