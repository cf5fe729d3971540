#include "io/chunks.hpp"

#include "freshet/runtime/runtime.hpp"
#include "io/line_cutter.hpp"
#include "io/read_ahead.hpp"

namespace freshet::io {
namespace {

/// A chunk has the lines that start within its range of offsets.
class FileChunks final : public ChunkReader {
 public:
  FileChunks(const Input& input, std::uint64_t size, std::size_t chunk_bytes, std::size_t max_line_bytes)
      : input_(input), size_(size), chunk_bytes_(chunk_bytes), max_line_bytes_(max_line_bytes) {}

  bool claim(Chunk& chunk, bool /*wait*/) override {
    if (claimed_ == size_) return false;
    chunk.from = claimed_;
    chunk.to = claimed_ = std::min(size_, claimed_ + chunk_bytes_);
    return true;
  }

  void load(Chunk& chunk) const override {
    // Even for pages in the cache this takes a twentieth of the time to parse them, so each task does its
    // own.
    const std::uint64_t ahead = chunk.from + kChunksAhead * chunk_bytes_;
    if (ahead < size_) input_.expect(ahead, chunk_bytes_);
    const std::uint64_t origin = chunk.from == 0 ? 0 : chunk.from - 1;
    Buffer<char>& bytes = chunk.bytes;
    const auto grow_to = [&](std::size_t wanted) {
      const std::size_t had = bytes.size();
      const std::size_t size = std::min<std::uint64_t>(wanted, size_ - origin);
      bytes.reserve(size + kOverlapBytes);  // room for the parser's padding
      bytes.resize(size);
      input_.read_at(origin + had, std::span(bytes).subspan(had));
    };
    std::size_t end = chunk.to - origin;
    bytes.clear();
    grow_to(end + kOverlapBytes);

    chunk.begin = chunk.from - origin;
    while (chunk.begin != 0 && chunk.begin < end && !starts_line(bytes, chunk.begin)) ++chunk.begin;
    if (chunk.begin < end) {
      const std::size_t limit = std::min<std::uint64_t>(end + max_line_bytes_ + 1, size_ - origin);
      for (; end < limit; ++end) {
        if (end == bytes.size()) grow_to(std::min(2 * end, limit));
        if (starts_line(bytes, end)) break;
      }
    }
    bytes.resize(end);
  }

 private:
  const Input& input_;
  std::uint64_t size_;
  std::size_t chunk_bytes_;
  std::size_t max_line_bytes_;
  std::uint64_t claimed_ = 0;
};

/// The text of a pipe or a compressed file.
class StreamFeed final : public ChunkFeed {
 public:
  StreamFeed(Input& input, std::size_t chunk_bytes, std::size_t max_line_bytes)
      : input_(input), lines_(chunk_bytes, max_line_bytes) {}

  bool read(Chunk& chunk) override {
    chunk.from = input_.position();
    if (!lines_.cut(chunk, [&](std::span<char> out) { return read_text(out); })) {
      if (!lines_.has_rest()) return false;
      input_.stopped() ? lines_.drop_rest(chunk, input_.name()) : lines_.take_rest(chunk);
    }
    chunk.to = input_.position();
    return true;
  }

  void cancel() override { input_.cancel(); }

 private:
  std::size_t read_text(std::span<char> out) {
    if (packing_.empty()) return input_.read(out);
    if (cut_off_) return 0;
    try {
      if (!unpacker_) unpacker_ = unpack(input_);
      return unpacker_->read(out);
    } catch (const Error&) {
      // A stop leaves the compressed stream without its end.
      cut_off_ = input_.stopped();
      if (!cut_off_) throw;
      return 0;
    }
  }

  Input& input_;
  std::string_view packing_ = packing_of(input_.signature());
  std::unique_ptr<Unpacker> unpacker_;
  bool cut_off_ = false;
  LineCutter lines_;
};

}  // namespace

void Chunk::clear() {
  bytes.clear();
  begin = from = to = 0;
  label = {};
}

void Chunk::append(const Chunk& next) {
  bytes.insert(bytes.end(), next.text().begin(), next.text().end());
  label.messages.insert(label.messages.end(), next.label.messages.begin(), next.label.messages.end());
  to = next.to;
}

std::unique_ptr<ChunkReader> read_chunks(Input& input, std::size_t chunk_bytes, std::size_t max_line_bytes) {
  const std::optional<std::uint64_t> size = input.size();
  if (size && packing_of(input.signature()).empty())
    return std::make_unique<FileChunks>(input, *size, chunk_bytes, max_line_bytes);
  return read_ahead(std::make_unique<StreamFeed>(input, chunk_bytes, max_line_bytes), chunk_bytes);
}

bool round_is_full(std::size_t chunks) {
  // About half a million rows, which stay in the last-level cache until the graph takes them.
  constexpr std::size_t kFewestChunks = 32;
  // Enough to even out threads that start late.
  constexpr std::size_t kChunksPerThread = 4;
  // Counting the threads examines the machine, which a small input should not wait for.
  return chunks >= kFewestChunks && chunks >= kChunksPerThread * thread_count();
}

}  // namespace freshet::io
