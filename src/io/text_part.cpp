#include "io/text_part.hpp"

#include <fmt/core.h>

#include "io/later_parts.hpp"

namespace freshet::io {

std::optional<Layout> TextPart::recognise_head(bool complete, const ReadOptions& options,
                                               const Layout* earlier) const {
  try {
    return earlier == nullptr ? recognise(head_.text(), complete, name_, options)
                              : recognise_after(*earlier, head_.text(), complete, name_, options);
  } catch (const Error& error) {
    if (head_.label.messages.empty() || error.line() == 0) throw;
    const std::size_t place = std::string_view(Error(name_, error.line(), "").what()).size();
    throw fault_at(head_, error.line(), std::string(error.what()).substr(place));
  }
}

bool TextPart::tell(bool complete, const ReadOptions& options, const Layout* earlier, Chunk& chunk) {
  layout_ = recognise_head(complete, options, earlier);
  if (!layout_) {
    if (held_bytes() <= kMaxHeadBytes) return false;
    throw Error(
        name_, 0,
        fmt::format("the first {} MB hold no whole row; look for a missing line end or an unclosed quote",
                    kMaxHeadBytes >> 20));
  }
  layout_->skips_bad_rows = static_cast<bool>(options.skip);
  layout_->header_repeats = !head_.label.messages.empty();
  lines_ = layout_->preamble_lines;
  chunk = std::exchange(head_, {});
  chunk.begin = layout_->preamble_bytes;
  return true;
}

TextPart::Held TextPart::judge_held(const ReadOptions& options, const Layout* earlier) const {
  try {
    const std::optional<Layout> layout = recognise_head(true, options, earlier);
    return layout && layout->has_rows ? Held::kRows : Held::kNoRows;
  } catch (const Error&) {
    return Held::kDoubtful;
  }
}

std::optional<Error> TextPart::settle(Chunk& chunk, bool whole, ParsedChunk& parsed,
                                      const std::function<void(const Error&)>& skip) {
  Layout& known = *layout();
  const bool closed = whole || !chunk.label.messages.empty();
  if (!open_row_.empty() || (closed && parsed.bytes < chunk.text().size())) {
    // The chunk starts inside a quoted cell after all, or ends in one.
    chunk.bytes.insert(chunk.bytes.begin() + static_cast<std::ptrdiff_t>(chunk.begin), open_row_.begin(),
                       open_row_.end());
    parse_chunk(chunk, known, parsed, closed);
  }
  // The chunks of a round do not know of each other's decimal marks.
  if (known.decimal_mark == 0) known.decimal_mark = parsed.decimal_mark;
  if (parsed.decimal_mark != 0 && parsed.decimal_mark != known.decimal_mark)
    parse_chunk(chunk, known, parsed, closed);
  for (const ParsedChunk::Skipped& row : parsed.skipped)
    skip(fault_at(chunk, lines_ + row.line, parsed.causes[row.cause]));
  lines_ += parsed.lines;
  rows_ += parsed.rows.size();
  skipped_ += parsed.skipped.size();
  open_row_ = chunk.text().substr(parsed.bytes);
  if (!parsed.fault.empty()) return fault_at(chunk, lines_ + 1, parsed.fault);
  return whole ? check_totals() : std::nullopt;
}

std::optional<Error> TextPart::check_totals() const {
  const std::optional<DeclaredSize>& size = layout_->declared;
  if (size && (rows_ > size->rows || rows_ + skipped_ < size->rows)) {
    return Error(
        name_, layout_->preamble_lines,
        fmt::format("this line promises {} edges, but {} follow; fetch the whole file, or correct the "
                    "number",
                    size->rows, rows_ + skipped_));
  }
  return std::nullopt;
}

Error TextPart::fault_at(const Chunk& chunk, std::uint64_t line, const std::string& cause) const {
  const std::vector<Message>& messages = chunk.label.messages;
  const auto after = std::ranges::upper_bound(messages, line, {}, &Message::line);
  if (after == messages.begin()) return {name_, line, cause};
  const Message& message = *std::prev(after);
  return {fmt::format("{}, partition {}, offset {}{}", name_, message.partition, message.offset,
                      line == message.line ? "" : fmt::format(", line {}", line - message.line + 1)),
          0, cause};
}

}  // namespace freshet::io
