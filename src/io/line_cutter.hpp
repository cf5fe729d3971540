#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "freshet/base/function_ref.hpp"
#include "io/chunks.hpp"

namespace freshet::io {

/// Nearly every line that crosses a chunk's border ends within this many bytes.
inline constexpr std::size_t kOverlapBytes = 512;

/// Whether a line starts at `i`, above 0. A CR at the very end may yet be followed by its LF.
inline bool starts_line(const Buffer<char>& bytes, std::size_t i) {
  return bytes[i - 1] == '\n' || (bytes[i - 1] == '\r' && i < bytes.size() && bytes[i] != '\n');
}

/// Makes chunks of whole lines from bytes that come in any portions, and keeps the line that has not ended.
class LineCutter {
 public:
  explicit LineCutter(std::size_t chunk_bytes, std::size_t max_line_bytes = kMaxRowBytes)
      : chunk_bytes_(chunk_bytes), max_line_bytes_(max_line_bytes) {}

  /// Gives `chunk` the lines that one `read` completes, so that those of a slow writer are not held back.
  /// False if `read` runs dry first.
  bool cut(Chunk& chunk, FunctionRef<std::size_t(std::span<char>)> read);

  bool has_rest() const { return !rest_.empty(); }
  /// At the end of a text: makes the last line the chunk's text.
  void take_rest(Chunk& chunk);
  /// Where a text of `file` is cut off: gives `chunk` a note on the last line, unless that is whole after
  /// all.
  void drop_rest(Chunk& chunk, const std::string& file);

 private:
  std::size_t chunk_bytes_;
  std::size_t max_line_bytes_;
  std::string rest_;
};

/// Tells the user that `text` was left out.
std::string half_written(const std::string& file, std::string_view text);

}  // namespace freshet::io
