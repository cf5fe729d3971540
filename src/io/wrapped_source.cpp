#include "io/wrapped_source.hpp"

#include <algorithm>

#include "freshet/runtime/runtime.hpp"

namespace freshet::io {
namespace {

class TwoSidedSource final : public AmendedSource {
 public:
  using AmendedSource::AmendedSource;

  bool is_bipartite() const override { return true; }
  std::string description() const override { return AmendedSource::description() + "; bipartite"; }

  std::unique_ptr<Source> take_vertices() override {
    std::unique_ptr<Source> vertices = AmendedSource::take_vertices();
    return vertices ? with_two_sides(std::move(vertices)) : nullptr;
  }

 private:
  void amend(Rows& rows) const override {
    const std::string_view texts(rows.targets.text.data(), rows.targets.text.size());
    if (std::ranges::all_of(rows.ops, is_about_an_edge) && texts.find("right:") == std::string::npos) {
      rows.targets.types.resize(rows.size(), IdType::kUnsigned);
      for (IdType& type : rows.targets.types) type = with_kind(type, true);
      return;
    }
    IdColumn sources;
    IdColumn targets;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const bool edge = is_about_an_edge(rows.op(row));
      sources.push_back(edge ? rows.sources[row] : rows.sources[row].resolved());
      targets.push_back(edge ? rows.targets[row].resolved().with_kind(true) : sources[row]);
    }
    rows.sources = std::move(sources);
    rows.targets = std::move(targets);
  }
};

}  // namespace

std::span<const RowSlice> AmendedSource::next(std::size_t limit) {
  const std::span<const RowSlice> rows = WrappedSource::next(limit);
  if (copies_.size() < rows.size()) copies_.resize(rows.size());
  slices_.resize(rows.size());
  run_tasks(rows.size(), [&](std::size_t i) {
    copies_[i].clear();
    copies_[i].append(rows[i]);
    amend(copies_[i]);
    slices_[i] = {&copies_[i], 0, rows[i].size()};
  });
  return slices_;
}

std::unique_ptr<Source> with_two_sides(std::unique_ptr<Source> source) {
  return std::make_unique<TwoSidedSource>(std::move(source));
}

}  // namespace freshet::io
