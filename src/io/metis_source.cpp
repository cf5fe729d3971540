// METIS: the line `n m [fmt [ncon]]`, and then the neighbours of each vertex from 1 to n. An edge is listed
// at both its ends, and becomes a row at the lower.

#include <fmt/core.h>

#include <atomic>

#include "io/declared_vertices.hpp"
#include "io/text.hpp"
#include "io/word_source.hpp"

namespace freshet::io {
namespace {

class MetisSource final : public WordSource {
 public:
  MetisSource(const std::string& path, const ReadOptions& options)
      : WordSource(path, options, InputFormat::kMetis, "%", 1) {
    const Words::Line line = head().lines.empty() ? Words::Line{0, 0, 0} : head().lines[0];
    if (line.end < 2 || line.end > 4)
      refuse(line.number, "the first line is not \"VERTICES EDGES [FORMAT]\"");
    vertices_ = whole_number(head(), 0);
    edges_ = whole_number(head(), 1);
    // Three digits say whether there are sizes of vertices, weights of vertices, and weights of edges.
    std::string format = line.end > 2 ? head().ids[2].to_string() : "0";
    if (format.size() > 3 || format.find_first_not_of("01") != std::string::npos)
      refuse(line.number, fmt::format("METIS has no format {}", shown(format)));
    format.insert(0, 3 - format.size(), '0');
    const std::uint64_t vertex_weights =
        line.end > 3 ? std::clamp<std::uint64_t>(whole_number(head(), 3), 1, kMaxVertices) : 1;
    skipped_ = (format[0] == '1' ? 1 : 0) + (format[1] == '1' ? vertex_weights : 0);
    stride_ = format[2] == '1' ? 2 : 1;
    check_declared_vertices(vertices_, 0, name(), line.number);
  }

  std::uint64_t vertices() const { return vertices_; }
  bool declares_undirected() const override { return true; }

  std::string description() const override {
    return fmt::format("{}: METIS graph of {} vertices and {} undirected edges{}", name(), vertices_, edges_,
                       has_weights() ? " with weights" : "");
  }

 private:
  bool has_weights() const override { return stride_ == 2; }

  void convert(const Words& words, Rows& rows) override {
    std::uint64_t one_sided = 0;
    std::uint64_t next_vertex = words.lines_before;
    for (const Words::Line& line : words.lines) {
      const std::uint64_t vertex = next_vertex++;
      const std::size_t count = line.end - line.begin;
      if (vertex == 0 || (vertex > vertices_ && count == 0)) continue;
      if (vertex > vertices_)
        refuse(words.number_of(line), fmt::format("the first line promises only {} vertices", vertices_));
      if (count < skipped_ || (count - skipped_) % stride_ != 0)
        refuse(words.number_of(line), "a size or a weight that the first line promises is missing");
      for (std::size_t i = line.begin + skipped_; i < line.end; i += stride_) {
        const std::uint64_t other = whole_number(words, i);
        if (other == 0 || other > vertices_)
          refuse(words.number_of(line), fmt::format("vertex {} is not from 1 to {}", other, vertices_));
        const std::uint64_t mark = fingerprint(std::min(vertex, other), std::max(vertex, other));
        if (other != vertex) one_sided += other > vertex ? mark : -mark;
        if (other >= vertex) rows.add(vertex, other, keeps_weights() ? weight(words, i + 1) : kNoWeight);
      }
    }
    one_sided_ += one_sided;
    edges_read_ += rows.size();
  }

  static std::uint64_t fingerprint(std::uint64_t low, std::uint64_t high) {
    const std::uint64_t word = (low << 32 ^ high) * 0x9E3779B97F4A7C15;
    return word ^ word >> 29;
  }

  void check_end(const Words& end) const override {
    if (end.lines_before <= vertices_ || edges_read_ != edges_) {
      refuse(
          end.numbers_before,
          fmt::format("the file ends after {} vertices and {} edges, but its first line promises {} and {}",
                      std::min(end.lines_before - 1, vertices_), edges_read_.load(), vertices_, edges_));
    }
    if (one_sided_ != 0) refuse(0, "an edge is listed at only one of its ends");
  }

  std::uint64_t vertices_ = 0;
  std::uint64_t edges_ = 0;
  /// The numbers that come before a vertex's neighbours, and those for each neighbour.
  std::size_t skipped_ = 0;
  std::size_t stride_ = 1;
  std::atomic<std::uint64_t> edges_read_ = 0;
  /// Each edge adds its fingerprint at one end, and takes it away at the other.
  std::atomic<std::uint64_t> one_sided_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_metis(const std::string& path, const ReadOptions& options) {
  auto source = std::make_unique<MetisSource>(path, options);
  const std::uint64_t vertices = source->vertices();
  return with_vertices(std::move(source), numbered_vertices(1, vertices));
}

}  // namespace freshet::io
