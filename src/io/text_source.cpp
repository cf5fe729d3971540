#include "io/text_source.hpp"

#include <fmt/core.h>

#include "freshet/runtime/runtime.hpp"

namespace freshet::io {
namespace {

/// About half a million rows, which stay in the last-level cache until the graph takes them.
constexpr std::size_t kFewestRoundChunks = 32;
/// Enough to even out threads that start late.
constexpr std::size_t kChunksPerThread = 4;
/// Opening comments and a title may take this much.
constexpr std::size_t kMaxHeadBytes = 4 * kMaxRowBytes;

}  // namespace

TextSource::TextSource(const std::string& path, const ReadOptions& options, std::size_t chunk_bytes)
    : input_(path), reader_(read_chunks(input_, chunk_bytes)), chunks_(1) {
  read_head(options, chunk_bytes);
}

void TextSource::read_head(const ReadOptions& options, std::size_t chunk_bytes) {
  Chunk& head = chunks_.front();
  // The more rows, the surer the layout; but a pipe is not waited for beyond those that are needed.
  const std::size_t wanted = input_.size() ? chunk_bytes / 4 : 0;
  for (Chunk chunk;;) {
    const bool more = reader_->claim(chunk, true);
    if (more) {
      reader_->load(chunk);
      head.bytes.insert(head.bytes.end(), chunk.text().begin(), chunk.text().end());
      head.to = chunk.to;
      if (head.bytes.size() < wanted) continue;
    }
    if (const std::optional<Layout> layout = recognise(head.text(), !more, input_.name(), options)) {
      layout_ = *layout;
      break;
    }
    if (head.bytes.size() > kMaxHeadBytes) {
      throw Error(
          input_.name(), 0,
          fmt::format("the first {} MB hold no whole row; look for a missing line end or an unclosed quote",
                      kMaxHeadBytes >> 20));
    }
  }
  head.begin = layout_.preamble_bytes;
  lines_ = layout_.preamble_lines;
}

std::string TextSource::description() const {
  const std::string_view packing = packing_of(input_.signature());
  return fmt::format("{}: {}{}{}", input_.name(), packing, packing.empty() ? "" : ", ", layout_.describe());
}

std::span<const RowSlice> TextSource::next(std::size_t limit) {
  slices_.clear();
  while (limit > 0 && (chunk_ < round_size_ || (slices_.empty() && parse_round()))) {
    const Rows& rows = parsed_[chunk_].rows;
    const std::size_t count = std::min(limit, rows.size() - row_);
    if (count > 0) slices_.push_back({&rows, row_, row_ + count});
    limit -= count;
    row_ += count;
    if (row_ < rows.size()) break;
    bytes_done_ = chunks_[chunk_++].to;
    row_ = 0;
  }
  return slices_;
}

ReadProgress TextSource::progress() const {
  if (row_ == 0) return {bytes_done_, input_.size()};
  return {bytes_done_ + (chunks_[chunk_].to - bytes_done_) * row_ / parsed_[chunk_].rows.size(),
          input_.size()};
}

std::size_t TextSource::claim_round() {
  if (!std::exchange(head_waits_, false) && !reader_->claim(chunks_.front(), true)) return 0;
  std::size_t count = 1;
  // Counting the threads examines the machine, which a small input should not wait for.
  for (; count < kFewestRoundChunks || count < kChunksPerThread * thread_count(); ++count) {
    if (count == chunks_.size()) chunks_.emplace_back();
    if (!reader_->claim(chunks_[count], false)) break;
  }
  return count;
}

bool TextSource::parse_round() {
  if (failure_) std::rethrow_exception(failure_);
  const std::size_t loaded = head_waits_ ? 1 : 0;
  const std::size_t count = claim_round();
  if (count == 0) {
    if (!open_row_.empty())
      throw Error(input_.name(), lines_ + 1, "a quote is never closed; close it, or remove it");
    bytes_done_ = input_.size().value_or(bytes_done_);
    return false;
  }
  if (parsed_.size() < count) parsed_.resize(count);
  run_tasks(count, [&](std::size_t i) {
    if (i >= loaded) reader_->load(chunks_[i]);
    parse_chunk(chunks_[i], layout_, parsed_[i]);
  });
  chunk_ = round_size_ = 0;
  while (round_size_ < count && settle(round_size_++)) {
  }
  return true;
}

/// Takes a parsed chunk in its turn, and returns false if it ends in a fault.
bool TextSource::settle(std::size_t index) {
  Chunk& chunk = chunks_[index];
  ParsedChunk& parsed = parsed_[index];
  if (!open_row_.empty()) {
    // The chunk starts inside a quoted cell after all.
    chunk.bytes.insert(chunk.bytes.begin() + static_cast<std::ptrdiff_t>(chunk.begin), open_row_.begin(),
                       open_row_.end());
    parse_chunk(chunk, layout_, parsed);
  }
  // The chunks of a round do not know of each other's decimal marks.
  if (layout_.decimal_mark == 0) layout_.decimal_mark = parsed.decimal_mark;
  if (parsed.decimal_mark != 0 && parsed.decimal_mark != layout_.decimal_mark)
    parse_chunk(chunk, layout_, parsed);
  lines_ += parsed.lines;
  open_row_ = chunk.text().substr(parsed.bytes);
  if (parsed.fault.empty()) return true;
  failure_ = std::make_exception_ptr(Error(input_.name(), lines_ + 1, parsed.fault));
  return false;
}

}  // namespace freshet::io
