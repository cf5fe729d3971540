#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/base/buffer.hpp"
#include "io/bytes.hpp"
#include "io/cells.hpp"

namespace freshet::io {

/// Text and rows of this size stay in a core's own cache, and repay a task many times over.
inline constexpr std::size_t kChunkBytes = std::size_t{256} << 10;

/// Opening comments and a title may take this much.
inline constexpr std::size_t kMaxHeadBytes = 4 * kMaxRowBytes;

/// Where a Kafka message starts, if all messages are read as one text.
struct Message {
  std::uint64_t line = 0;
  std::int32_t partition = 0;
  std::int64_t offset = 0;
};

/// Whole lines of an input. Only the last line of all, or one that is too long, may lack its end.
struct Chunk {
  Buffer<char> bytes;
  /// Where the lines start in `bytes`.
  std::size_t begin = 0;
  /// The part of the input, before unpacking, from which the lines come.
  std::uint64_t from = 0;
  std::uint64_t to = 0;

  /// What a live input has to say beside its text, which may then be empty.
  struct Label {
    /// The name of a followed file. Each text has its own pointer, even under the same name.
    std::shared_ptr<const std::string> file;
    bool ends_file = false;
    /// All that was there at the start has been read.
    bool caught_up = false;
    /// For `ReadOptions::report`.
    std::string note;
    /// No row goes on past a chunk of messages.
    std::vector<Message> messages;

    bool is_plain() const { return !ends_file && !caught_up && note.empty() && messages.empty(); }
  } label;

  std::string_view text() const { return {bytes.data() + begin, bytes.size() - begin}; }
  /// Keeps the memory.
  void clear();
  void append(const Chunk& next);
};

/// Cuts an input into chunks.
class ChunkReader {
 public:
  ChunkReader() = default;
  ChunkReader(const ChunkReader&) = delete;
  ChunkReader& operator=(const ChunkReader&) = delete;
  virtual ~ChunkReader() = default;

  /// Makes `chunk` the next one, reusing its memory. False at the end, and without `wait` also if none has
  /// arrived. Only a call that waits throws.
  virtual bool claim(Chunk& chunk, bool wait) = 0;
  /// Waits until `claim` would not have to, or until `deadline`. False in the second case.
  virtual bool wait_until(std::chrono::steady_clock::time_point /*deadline*/) { return true; }
  /// Completes the text of a claimed chunk. Any thread may call this.
  virtual void load(Chunk& chunk) const = 0;
};

/// Plain files are read by whichever thread loads a chunk, and all else by a thread that runs ahead.
std::unique_ptr<ChunkReader> read_chunks(Input& input, std::size_t chunk_bytes,
                                         std::size_t max_line_bytes = kMaxRowBytes);

/// Whether the team has enough to do with this many chunks.
bool round_is_full(std::size_t chunks);

}  // namespace freshet::io
