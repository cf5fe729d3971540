#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "freshet/io/source.hpp"
#include "io/chunks.hpp"
#include "io/text_part.hpp"

namespace freshet::io {

/// A chunk whose layout is known.
struct Piece {
  Chunk chunk;
  std::shared_ptr<TextPart> part;
  bool loaded = false;
  /// No more of the part follows.
  bool last = false;
};

/// Takes an input's chunks in order, finds the layout of each, and passes on what the reader has to report.
class TextIntake {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  /// Reads until the layout is known, or the reader says that it has caught up. It looks at `sample_bytes` or
  /// more, which should be 0 for an input that may keep it waiting.
  TextIntake(std::string name, ChunkReader& reader, ReadOptions options, std::size_t sample_bytes);

  /// That of the first file with rows. Until there is one, it has none.
  const Layout& layout() const { return first_; }
  const ReadOptions& options() const { return options_; }
  bool has_times() const { return options_.times == TimeUse::kNeeded; }
  void read_weights(WeightUse use);
  void report(const std::string& note) const;

  /// Takes the next chunk, which may give any number of pieces. Without `wait`, false if none has arrived.
  bool take(bool wait);
  /// Whether `take(true)` would return at once, by `deadline`.
  bool wait_until(Deadline deadline);
  bool ended() const { return ended_; }

  std::size_t piece_count() const { return piece_count_; }
  /// The pieces taken since the last call. They last until the next `take`.
  std::span<Piece> hand_over() { return std::span(pieces_).first(std::exchange(piece_count_, 0)); }

 private:
  using Part = std::shared_ptr<TextPart>;

  void admit(const Part& part);
  void close(const Part& part);
  bool tell(const Part& part, bool complete);
  void add_piece(const Part& part, bool loaded, bool last = false);
  const Layout* earlier() const { return latest_.has_rows ? &latest_ : nullptr; }

  std::string name_;
  ChunkReader& reader_;
  ReadOptions options_;
  std::size_t sample_bytes_;
  WeightUse weight_use_ = WeightUse::kIgnored;
  Layout first_;
  Layout latest_;
  bool opened_ = false;
  bool caught_up_ = false;
  bool ended_ = false;

  std::map<std::shared_ptr<const std::string>, Part> parts_;
  /// The part that the last chunk left without a layout, and when the user should hear of that.
  Part held_;
  std::optional<Deadline> remind_at_;

  Chunk chunk_;
  std::uint64_t position_ = 0;
  std::vector<Piece> pieces_;
  std::size_t piece_count_ = 0;
};

}  // namespace freshet::io
