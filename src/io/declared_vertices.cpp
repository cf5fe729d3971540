#include "io/declared_vertices.hpp"

#include <fmt/core.h>

#include <numeric>

#include "freshet/runtime/runtime.hpp"
#include "io/wrapped_source.hpp"

namespace freshet::io {
namespace {

/// What the leanest run, `wcc` on insertions alone, takes for a vertex by the time it has written its table.
constexpr std::uint64_t kLeastVertexBytes = 12;

class NumberedVertices final : public Source {
 public:
  NumberedVertices(std::uint64_t first, std::uint64_t left, std::uint64_t right)
      : first_(first), left_(left), count_(left + right) {}

  bool can_delete() const override { return false; }
  void read_weights(WeightUse /*use*/) override {}
  std::string description() const override { return fmt::format("{} vertices", count_); }
  ReadProgress progress() const override { return {0, 0}; }

  std::span<const RowSlice> next(std::size_t limit) override {
    constexpr std::uint64_t kRowsAtOnce = std::uint64_t{1} << 18;
    const bool right = done_ >= left_;
    const std::size_t count = std::min<std::uint64_t>({limit, kRowsAtOnce, (right ? count_ : left_) - done_});
    rows_.sources.words.resize(count);
    std::iota(rows_.sources.words.begin(), rows_.sources.words.end(), first_ + done_ - (right ? left_ : 0));
    rows_.sources.types.assign(right ? count : 0, IdType::kRightUnsigned);
    rows_.targets = rows_.sources;
    rows_.ops.assign(count, Op::kAddVertex);
    done_ += count;
    slice_ = {&rows_, 0, count};
    return {&slice_, count == 0 ? 0U : 1U};
  }

 private:
  std::uint64_t first_;
  std::uint64_t left_;
  std::uint64_t count_;
  std::uint64_t done_ = 0;
  Rows rows_;
  RowSlice slice_;
};

class SourceWithVertices final : public WrappedSource {
 public:
  SourceWithVertices(std::unique_ptr<Source> edges, std::unique_ptr<Source> vertices)
      : WrappedSource(std::move(edges)), vertices_(std::move(vertices)) {}

  std::unique_ptr<Source> take_vertices() override { return std::move(vertices_); }

  std::span<const RowSlice> next(std::size_t limit) override {
    if (vertices_) {
      if (const std::span<const RowSlice> rows = vertices_->next(limit); !rows.empty() || limit == 0)
        return rows;
      vertices_.reset();
    }
    return WrappedSource::next(limit);
  }

 private:
  std::unique_ptr<Source> vertices_;
};

}  // namespace

void check_declared_vertices(std::uint64_t left, std::uint64_t right, const std::string& file,
                             std::uint64_t line) {
  const std::uint64_t count = std::max(left, right) >= kMaxVertices ? std::max(left, right) : left + right;
  if (count >= kMaxVertices) {
    throw Error(file, line,
                fmt::format("it declares {} vertices, and the limit is {}; correct the number", count,
                            kMaxVertices - 1));
  }
  if (count * kLeastVertexBytes > allowed_memory()) {
    throw Error(
        file, line,
        fmt::format("it declares {} vertices, which take at least {} MiB, and the memory limit is {} MiB; "
                    "correct the number, or allow more with --memory-limit or a larger machine",
                    count, count * kLeastVertexBytes >> 20, allowed_memory() >> 20));
  }
}

std::unique_ptr<Source> numbered_vertices(std::uint64_t first, std::uint64_t left, std::uint64_t right) {
  return std::make_unique<NumberedVertices>(first, left, right);
}

std::unique_ptr<Source> with_vertices(std::unique_ptr<Source> edges, std::unique_ptr<Source> vertices) {
  return std::make_unique<SourceWithVertices>(std::move(edges), std::move(vertices));
}

}  // namespace freshet::io
