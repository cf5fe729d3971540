#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "freshet/io/source.hpp"

namespace freshet::io {

/// Is another source in all that a derived class leaves alone.
class WrappedSource : public Source {
 public:
  explicit WrappedSource(std::unique_ptr<Source> inner) : inner_(std::move(inner)) {}

  bool can_delete() const override { return inner_->can_delete(); }
  bool declares_undirected() const override { return inner_->declares_undirected(); }
  bool is_bipartite() const override { return inner_->is_bipartite(); }
  std::unique_ptr<Source> take_vertices() override { return inner_->take_vertices(); }
  void read_weights(WeightUse use) override { inner_->read_weights(use); }
  bool has_times() const override { return inner_->has_times(); }
  bool is_live() const override { return inner_->is_live(); }
  std::string description() const override { return inner_->description(); }
  InputShape shape() const override { return inner_->shape(); }
  std::span<const RowSlice> next(std::size_t limit) override { return inner_->next(limit); }
  bool wait_until(std::chrono::steady_clock::time_point deadline) override {
    return inner_->wait_until(deadline);
  }
  ReadProgress progress() const override { return inner_->progress(); }

 private:
  std::unique_ptr<Source> inner_;
};

/// Hands out amended copies of another source's rows.
class AmendedSource : public WrappedSource {
 public:
  using WrappedSource::WrappedSource;
  std::span<const RowSlice> next(std::size_t limit) final;

 private:
  /// Threads call this at once.
  virtual void amend(Rows& rows) const = 0;

  std::vector<Rows> copies_;
  std::vector<RowSlice> slices_;
};

/// Makes `source` bipartite, as `ReadOptions::bipartite` describes.
std::unique_ptr<Source> with_two_sides(std::unique_ptr<Source> source);

}  // namespace freshet::io
