#include "io/word_source.hpp"

#include <fmt/core.h>

#include "freshet/runtime/runtime.hpp"
#include "io/columns.hpp"
#include "io/declared_vertices.hpp"
#include "io/formats.hpp"
#include "io/id_writer.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

/// The first byte from `text` on that is a space or below it. The text is padded with zeros.
const char* end_of_word(const char* text) {
  for (;; text += sizeof(std::uint64_t)) {
    const std::uint64_t bytes = load_word(text);
    const std::uint64_t low = (bytes - kEachByte * (' ' + 1)) & ~bytes & kEachByte * 0x80;
    if (low != 0) return text + std::countr_zero(low) / 8;
  }
}

/// Appends the words of the line at `text`, and moves on to its end. Returns what is wrong with it.
std::string split_line(const char*& text, const char* end, IdColumn& ids) {
  for (; text != end && !is_line_end(*text);) {
    if (is_blank(*text)) {
      ++text;
      continue;
    }
    const std::string_view word(text, end_of_word(text));
    if (word.empty()) return "the line holds a control character";
    if (word.size() > Id::kMaxTextBytes)
      return fmt::format("a word is over {} bytes long", Id::kMaxTextBytes);
    std::uint64_t value = 0;
    ids.push_back(to_unsigned(text, word.size(), value) ? Id(value) : Id(word));
    text += word.size();
  }
  return {};
}

}  // namespace

std::uint64_t Words::number_at(std::size_t i) const {
  return number_of(*std::ranges::upper_bound(lines, i, {}, &Line::end));
}

WordSource::WordSource(const std::string& path, const ReadOptions& options, InputFormat format,
                       std::string comments, std::size_t head_words)
    : input_(path, options.stop),
      reader_(read_chunks(input_, kChunkBytes, kMaxListBytes)),
      format_(format),
      comments_(std::move(comments)),
      weights_are_off_(ColumnChoice(options.columns).turns_off(&Roles::weight)),
      pieces_(1) {
  WordPiece& first = pieces_[0];
  for (Chunk chunk; head().ids.size() < head_words && first.fault.empty() && reader_->claim(chunk, true);) {
    if (first.chunk.bytes.size() > kMaxHeadBytes)
      refuse(0, fmt::format("the first {} MB hold no graph", kMaxHeadBytes >> 20));
    reader_->load(chunk);
    first.chunk.append(chunk);
    if (first.chunk.text().starts_with(kByteOrderMark)) first.chunk.begin = kByteOrderMark.size();
    split(first);
  }
  if (starts_with_update(head_text())) throw OtherFormat(name(), InputFormat::kText);
  check_fixed_columns(format, name(), options);
  if (!first.fault.empty() && head().ids.size() < head_words) refuse(first.numbers + 1, first.fault);
  Buffer<Words::Line>& lines = first.words.lines;
  lines.erase(lines.begin(), std::ranges::find_if(lines, [](Words::Line line) { return line.end != 0; }));
}

std::string_view WordSource::head_text() const {
  constexpr std::size_t kLongestCounts = 256;
  return past_comments(pieces_[0].chunk.text(), "#%").substr(0, kLongestCounts);
}

void WordSource::check_declared(std::uint64_t vertices, std::uint64_t line) const {
  check_declared_vertices(vertices, 0, name(), line);
  // Each takes a byte at least.
  if (packing_of(input_.signature()).empty() && vertices > input_.size().value_or(vertices))
    refuse(line, fmt::format("the file is too short for {} vertices", vertices));
}

void WordSource::read_weights(WeightUse use) {
  if (needs_weights(use) && (!has_weights() || weights_are_off_))
    throw Error(name(), 0, "weights are needed, but this graph has none; run without them");
  weight_use_ = has_weights() && !weights_are_off_ ? use : WeightUse::kIgnored;
}

InputShape WordSource::shape() const { return {.format = std::string(title_of(format_))}; }

Weight WordSource::weight(const Words& words, std::size_t i) const {
  const std::optional<Weight> weight = words.ids.type(i) == IdType::kUnsigned
                                           ? static_cast<Weight>(words.ids.words[i])
                                           : to_number(words.ids[i].to_string());
  const std::string_view fault = weight ? weight_fault(*weight, weight_use_) : "is not a number";
  if (!fault.empty()) refuse_word(words, i, fmt::format("{}, and so no weight", fault));
  return *weight;
}

void WordSource::refuse(std::uint64_t line, const std::string& cause) const {
  throw Error(name(), line,
              fmt::format("{}; fix the file, or if it is an edge list and not {}, pass --format text", cause,
                          title_of(format_)));
}

void WordSource::refuse_word(const Words& words, std::size_t i, std::string_view cause) const {
  refuse(words.number_at(i), fmt::format("{} {}", shown(words.ids[i].to_string()), cause));
}

void WordSource::split(WordPiece& piece) const {
  Words& words = piece.words;
  words.ids.clear();
  words.lines.clear();
  piece.numbers = 0;
  const std::size_t size = piece.chunk.bytes.size();
  piece.chunk.bytes.resize(size + kPadding, '\0');
  const char* end = piece.chunk.bytes.data() + size;
  for (const char* text = piece.chunk.text().data(); text != end && piece.fault.empty();) {
    const auto begin = static_cast<std::uint32_t>(words.ids.size());
    const bool comment = comments_.find(*text) != std::string::npos;
    if (size > kMaxListBytes && first_line({text, end}).size() > kMaxListBytes) {
      piece.fault = fmt::format("the line is longer than {} MB", kMaxListBytes >> 20);
    } else if (!comment) {
      piece.fault = split_line(text, end, words.ids);
    }
    if (!piece.fault.empty()) {
      words.ids.words.resize(begin);
      break;
    }
    ++piece.numbers;
    if (!comment) words.lines.push_back({begin, static_cast<std::uint32_t>(words.ids.size()), piece.numbers});
    text += line_length({text, end});
  }
  piece.chunk.bytes.resize(size);
}

void WordSource::convert_round() {
  const std::size_t ready = std::exchange(head_waits_, false) ? 1 : 0;
  piece_ = row_ = 0;
  for (count_ = ready; !round_is_full(count_); ++count_) {
    if (count_ == pieces_.size()) pieces_.emplace_back();
    if (!reader_->claim(pieces_[count_].chunk, count_ == 0)) break;
  }
  ended_ = count_ == 0;
  if (ended_) return check_end(end_);

  run_tasks(count_ - ready, [&](std::size_t i) {
    reader_->load(pieces_[ready + i].chunk);
    split(pieces_[ready + i]);
  });
  for (WordPiece& piece : std::span(pieces_).first(count_)) {
    Words& words = piece.words;
    words.words_before = std::exchange(end_.words_before, end_.words_before + words.ids.size());
    words.lines_before = std::exchange(end_.lines_before, end_.lines_before + words.lines.size());
    words.numbers_before = std::exchange(end_.numbers_before, end_.numbers_before + piece.numbers);
  }
  prepare(end_);
  run_tasks(count_, [&](std::size_t i) { gather(pieces_[i].words); });
  run_tasks(count_, [&](std::size_t i) {
    WordPiece& piece = pieces_[i];
    piece.rows.clear();
    try {
      convert(piece.words, piece.rows);
      if (!piece.fault.empty()) refuse(piece.words.numbers_before + piece.numbers + 1, piece.fault);
    } catch (const Error&) {
      piece.failure = std::current_exception();
    }
  });
}

std::span<const RowSlice> WordSource::next(std::size_t limit) {
  slices_.clear();
  while (limit > 0 && (slices_.empty() || piece_ < count_)) {
    if (piece_ == count_) {
      if (failure_) std::rethrow_exception(failure_);
      if (ended_) break;
      convert_round();
      continue;
    }
    const WordPiece& piece = pieces_[piece_];
    const std::size_t count = std::min(limit, piece.rows.size() - row_);
    if (count != 0) slices_.push_back({&piece.rows, row_, row_ + count});
    limit -= count;
    if ((row_ += count) < piece.rows.size()) break;
    bytes_done_ = piece.chunk.to;
    failure_ = piece.failure;
    piece_ = failure_ ? count_ : piece_ + 1;
    row_ = 0;
  }
  return slices_;
}

}  // namespace freshet::io
