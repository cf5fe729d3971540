// METIS: the line `n m [fmt [ncon]]`, and then the neighbours of each vertex from 1 to n. An edge is listed
// at both its ends, and becomes a row at the lower.

#include <fmt/core.h>

#include <atomic>

#include "io/declared_vertices.hpp"
#include "io/metis_header.hpp"
#include "io/text.hpp"
#include "io/word_source.hpp"

namespace freshet::io {
namespace {

class MetisSource final : public WordSource {
 public:
  MetisSource(const std::string& path, const ReadOptions& options)
      : WordSource(path, options, InputFormat::kMetis, "#%", 1) {
    const std::optional<MetisHeader> header = MetisHeader::parse(head_text());
    if (!header)
      refuse(head().ids.size() == 0 ? 0 : head().number_at(0),
             "the first line is not \"VERTICES EDGES [FORMAT]\"");
    header_ = *header;
    check_declared(header_.vertices, head().number_at(0));
  }

  std::uint64_t vertices() const { return header_.vertices; }
  bool declares_undirected() const override { return true; }

  std::string description() const override {
    return fmt::format("{}: METIS graph of {} vertices and {} undirected edges{}", name(), header_.vertices,
                       header_.edges, has_weights() ? " with weights" : "");
  }

 private:
  bool has_weights() const override { return header_.stride == 2; }

  void convert(const Words& words, Rows& rows) override {
    std::uint64_t one_sided = 0;
    std::uint64_t next_vertex = words.lines_before;
    for (const Words::Line& line : words.lines) {
      const std::uint64_t vertex = next_vertex++;
      const std::size_t count = line.end - line.begin;
      if (vertex == 0 || (vertex > header_.vertices && count == 0)) continue;
      if (vertex > header_.vertices)
        refuse(words.number_of(line),
               fmt::format("the first line promises only {} vertices", header_.vertices));
      if (!header_.fits(count))
        refuse(words.number_of(line), "a size or a weight that the first line promises is missing");
      for (std::size_t i = line.begin + header_.skipped; i < line.end; i += header_.stride) {
        const std::uint64_t other = whole_number(words, i);
        if (other == 0 || other > header_.vertices)
          refuse(words.number_of(line),
                 fmt::format("vertex {} is not from 1 to {}", other, header_.vertices));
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
    if (end.lines_before <= header_.vertices || edges_read_ != header_.edges) {
      refuse(
          end.numbers_before,
          fmt::format("the file ends after {} vertices and {} edges, but its first line promises {} and {}",
                      std::min(end.lines_before - 1, header_.vertices), edges_read_.load(), header_.vertices,
                      header_.edges));
    }
    if (one_sided_ != 0) refuse(0, "an edge is listed at only one of its ends");
  }

  MetisHeader header_;
  std::atomic<std::uint64_t> edges_read_ = 0;
  /// Each edge adds its fingerprint at one end, and takes it away at the other.
  std::atomic<std::uint64_t> one_sided_ = 0;
};

}  // namespace

std::optional<MetisHeader> MetisHeader::parse(std::string_view line) {
  const Cells words = words_of(line);
  const auto is_count = [&](std::size_t i) { return Id(words[i]).type() == IdType::kUnsigned; };
  // Three digits say whether there are sizes of vertices, weights of vertices, and weights of edges.
  std::string format(words[2]);
  if (words.size() > 4 || !is_count(0) || !is_count(1) || (words.size() == 4 && !is_count(3)) ||
      format.size() > 3 || format.find_first_not_of("01") != std::string::npos)
    return std::nullopt;
  format.insert(0, 3 - format.size(), '0');
  const std::uint64_t vertex_weights =
      words.size() == 4 ? std::clamp<std::uint64_t>(Id(words[3]).word(), 1, kMaxVertices) : 1;
  return MetisHeader{.vertices = Id(words[0]).word(),
                     .edges = Id(words[1]).word(),
                     .skipped = (format[0] == '1' ? 1 : 0) + (format[1] == '1' ? vertex_weights : 0),
                     .stride = format[2] == '1' ? 2U : 1U};
}

std::unique_ptr<Source> open_metis(const std::string& path, const ReadOptions& options) {
  auto source = std::make_unique<MetisSource>(path, options);
  const std::uint64_t vertices = source->vertices();
  return with_vertices(std::move(source), numbered_vertices(1, vertices));
}

}  // namespace freshet::io
