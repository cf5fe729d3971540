#include "io/line_cutter.hpp"

#include <fmt/core.h>

#include "io/cells.hpp"
#include "io/text.hpp"

namespace freshet::io {

bool LineCutter::cut(Chunk& chunk, FunctionRef<std::size_t(std::span<char>)> read) {
  Buffer<char>& bytes = chunk.bytes;
  chunk.begin = 0;
  bytes.assign(rest_.begin(), rest_.end());
  std::size_t end = 0;
  for (std::size_t count = 1; end == 0 && count != 0;) {
    const std::size_t had = bytes.size();
    if (bytes.capacity() < had + chunk_bytes_) bytes.reserve(2 * had + chunk_bytes_ + kOverlapBytes);
    bytes.resize(had + chunk_bytes_);
    count = read(std::span(bytes).subspan(had));
    bytes.resize(had + count);
    for (std::size_t i = bytes.size(); end == 0 && i > 0 && i >= had; --i)
      end = starts_line(bytes, i) ? i : 0;
    if (end == 0 && bytes.size() > max_line_bytes_) end = bytes.size();  // the parser refuses it
  }
  rest_.assign(bytes.data() + end, bytes.size() - end);
  bytes.resize(end);
  return end != 0;
}

void LineCutter::take_rest(Chunk& chunk) {
  chunk.begin = 0;
  chunk.bytes.assign(rest_.begin(), rest_.end());
  rest_.clear();
}

void LineCutter::drop_rest(Chunk& chunk, const std::string& file) {
  if (!rest_.ends_with('\r')) {
    if (!trimmed(rest_).empty()) chunk.label.note = half_written(file, rest_);
    rest_.clear();
  }
  take_rest(chunk);
}

std::string half_written(const std::string& file, std::string_view text) {
  return fmt::format("{}: left out the last row, {}, which was only half written", file, shown(text));
}

}  // namespace freshet::io
