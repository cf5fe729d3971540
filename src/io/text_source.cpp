#include "io/text_source.hpp"

#include <fmt/core.h>

#include "freshet/runtime/runtime.hpp"
#include "io/line_cutter.hpp"

namespace freshet::io {

TextSource::TextSource(const std::string& path, const ReadOptions& options, std::size_t chunk_bytes)
    : input_(std::make_unique<Input>(path, options.stop, options.follow)),
      name_(input_->name()),
      reader_(read_chunks(*input_, chunk_bytes)),
      // The more rows, the surer the layout; but a pipe is not waited for beyond those that are needed.
      intake_(name_, *reader_, options, input_->size() ? chunk_bytes / 4 : 0),
      can_delete_(layout().roles.op != kNoColumn) {}

TextSource::TextSource(std::string name, std::unique_ptr<ChunkFeed> feed, const ReadOptions& options)
    : name_(std::move(name)),
      reader_(read_ahead(std::move(feed), kChunkBytes)),
      intake_(name_, *reader_, options, 0),
      can_delete_(options.follow || !layout().has_rows || layout().roles.op != kNoColumn) {
  // This starts the reading ahead: a file may be cut short before the first row is asked for.
  reader_->wait_until({});
}

std::string TextSource::description() const {
  if (!input_)
    return fmt::format("{}: live, {}", name_, layout().has_rows ? layout().describe() : "no rows yet");
  const std::string_view packing = packing_of(input_->signature());
  return fmt::format("{}: {}{}{}", name_, packing, packing.empty() ? "" : ", ", layout().describe());
}

/// Moves on to the next piece of this round that has rows left.
bool TextSource::has_parsed_rows() {
  for (; piece_ < round_.size() && row_ == parsed_[piece_].rows.size(); row_ = 0)
    bytes_done_ = round_[piece_++].chunk.to;
  return piece_ < round_.size();
}

std::span<const RowSlice> TextSource::next(std::size_t limit) {
  slices_.clear();
  lent_ = false;
  while (limit > 0 && !has_parsed_rows()) {
    if (failure_) std::rethrow_exception(failure_);
    if (is_over()) {
      bytes_done_ = progress().total_bytes.value_or(bytes_done_);
      return {};
    }
    parse_round();
  }
  while (has_parsed_rows() && limit > 0) {
    const Rows& rows = parsed_[piece_].rows;
    const std::size_t count = std::min(limit, rows.size() - row_);
    slices_.push_back({&rows, row_, row_ + count});
    limit -= count;
    row_ += count;
    lent_ = true;
  }
  return slices_;
}

bool TextSource::wait_until(std::chrono::steady_clock::time_point deadline) {
  if (!is_live()) return true;
  // What has arrived may be no rows, so it takes parsing to tell.
  for (bool tried = false; !has_parsed_rows() && !failure_ && !is_over(); tried = true) {
    if (tried && deadline <= std::chrono::steady_clock::now()) return false;
    if (intake_.piece_count() == 0 && !intake_.wait_until(deadline)) return false;
    if (std::exchange(lent_, false)) parsed_.swap(kept_);
    parse_round();
  }
  return true;
}

ReadProgress TextSource::progress() const {
  const std::optional<std::uint64_t> total = input_ ? input_->size() : std::nullopt;
  if (row_ == 0) return {bytes_done_, total};
  return {bytes_done_ + (round_[piece_].chunk.to - bytes_done_) * row_ / parsed_[piece_].rows.size(), total};
}

void TextSource::claim_round() {
  try {
    if (intake_.piece_count() == 0) intake_.take(true);
    for (std::size_t count = 1; !round_is_full(count); ++count) {
      if (!intake_.take(false)) break;
    }
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
}

void TextSource::parse_round() {
  claim_round();
  round_ = intake_.hand_over();
  piece_ = 0;
  if (parsed_.size() < round_.size()) parsed_.resize(round_.size());
  const auto parse = [&](std::size_t i) {
    if (!round_[i].loaded) reader_->load(round_[i].chunk);
    parse_chunk(round_[i].chunk, *round_[i].part->layout(), parsed_[i]);
  };

  // Less than a chunk of text is parsed sooner than the team wakes, and a team that was woken spins a while.
  std::uint64_t bytes = 0;
  for (const Piece& piece : round_) {
    const Chunk& chunk = piece.chunk;
    bytes += piece.loaded || is_live() ? chunk.text().size() : kChunkBytes;
  }
  try {
    if (bytes > kChunkBytes) {
      run_tasks(round_.size(), parse);
    } else {
      for (std::size_t i = 0; i < round_.size(); ++i) parse(i);
    }
  } catch (...) {
    round_ = {};
    throw;
  }
  for (std::size_t i = 0; i < round_.size(); ++i) {
    if (!settle(round_[i], parsed_[i])) round_ = round_.first(i + 1);
  }
}

/// Takes a parsed piece in its turn, and returns false if it ends in a fault.
bool TextSource::settle(Piece& piece, ParsedChunk& parsed) {
  TextPart& part = *piece.part;
  const bool whole = piece.last && input_ && !input_->stopped();
  std::optional<Error> fault = part.settle(piece.chunk, whole, parsed, intake_.options().skip);
  if (!fault && piece.last && !part.open_row().empty())
    intake_.report(half_written(part.name(), part.open_row()));
  if (fault) failure_ = std::make_exception_ptr(*fault);
  return !fault;
}

}  // namespace freshet::io
