#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "freshet/io/source.hpp"
#include "io/chunk_parser.hpp"
#include "io/read_ahead.hpp"
#include "io/text_intake.hpp"

namespace freshet::io {

/// The rows of a file, a pipe or a feed. The team parses a round of chunks whenever the last round has been
/// handed out.
class TextSource final : public Source {
 public:
  TextSource(const std::string& path, const ReadOptions& options, std::size_t chunk_bytes = kChunkBytes);
  /// Reads a live `feed`. If that is of files, `options.follow` must be set.
  TextSource(std::string name, std::unique_ptr<ChunkFeed> feed, const ReadOptions& options);

  const Layout& layout() const { return intake_.layout(); }

  bool can_delete() const override { return can_delete_; }
  bool declares_undirected() const override { return layout().undirected; }
  void read_weights(WeightUse use) override { intake_.read_weights(use); }
  bool has_times() const override { return intake_.has_times(); }
  bool is_live() const override { return !input_ || input_->is_live(); }
  std::string description() const override;
  InputShape shape() const override { return layout().shape(); }
  std::span<const RowSlice> next(std::size_t limit) override;
  bool wait_until(std::chrono::steady_clock::time_point deadline) override;
  ReadProgress progress() const override;

 private:
  bool has_parsed_rows();
  bool is_over() const { return intake_.ended() && intake_.piece_count() == 0; }
  void claim_round();
  void parse_round();
  bool settle(Piece& piece, ParsedChunk& parsed);

  /// Null for a feed.
  std::unique_ptr<Input> input_;
  std::string name_;
  std::unique_ptr<ChunkReader> reader_;
  TextIntake intake_;
  bool can_delete_;
  /// Thrown once the rows before it are out.
  std::exception_ptr failure_;

  /// The pieces of this round, and the next row to hand out.
  std::span<Piece> round_;
  std::vector<ParsedChunk> parsed_;
  std::size_t piece_ = 0;
  std::size_t row_ = 0;
  std::uint64_t bytes_done_ = 0;
  std::vector<RowSlice> slices_;
  /// While `slices_` point into `parsed_`, a wait first moves that here.
  bool lent_ = false;
  std::vector<ParsedChunk> kept_;
};

}  // namespace freshet::io
