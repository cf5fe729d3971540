#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "freshet/base/error.hpp"
#include "io/chunk_parser.hpp"
#include "io/chunks.hpp"
#include "io/layout.hpp"

namespace freshet::io {

/// A text with one layout and its own line numbers: a file, a pipe, or the messages of a topic. Its chunks
/// are held until they show the layout. From then on any thread parses them, and they are settled in order.
class TextPart {
 public:
  explicit TextPart(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  /// Null until `tell` has succeeded.
  Layout* layout() { return layout_ ? &*layout_ : nullptr; }

  void hold(const Chunk& chunk) { head_.append(chunk); }
  std::size_t held_bytes() const { return head_.bytes.size(); }
  /// Tries to tell the layout from what is held, which is all the text if `complete`. `earlier` is the layout
  /// of the file that this one follows, if any. On success `chunk` becomes the rows that were held.
  bool tell(bool complete, const ReadOptions& options, const Layout* earlier, Chunk& chunk);

  /// What the held lines would be if no more came.
  enum class Held : std::uint8_t { kNoRows, kRows, kDoubtful };
  Held judge_held(const ReadOptions& options, const Layout* earlier) const;

  /// Takes a parsed chunk in its turn, and parses it again if that depends on those before. Returns the fault
  /// at which its rows end. `whole` says that the text ends here, and was not cut off.
  std::optional<Error> settle(Chunk& chunk, bool whole, ParsedChunk& parsed,
                              const std::function<void(const Error&)>& skip);
  /// The start of a row whose quote is still open after the last chunk that was settled.
  const std::string& open_row() const { return open_row_; }

 private:
  std::optional<Layout> recognise_head(bool complete, const ReadOptions& options,
                                       const Layout* earlier) const;
  std::optional<Error> check_totals() const;
  /// Names the message that holds `line`, if `chunk` is made of messages.
  Error fault_at(const Chunk& chunk, std::uint64_t line, const std::string& cause) const;

  std::string name_;
  Chunk head_;
  std::optional<Layout> layout_;
  std::string open_row_;
  std::uint64_t lines_ = 0;
  std::uint64_t rows_ = 0;
  std::uint64_t skipped_ = 0;
};

}  // namespace freshet::io
