#pragma once

// The reader for formats that list each vertex's neighbours, whose lines are no rows.

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "freshet/io/source.hpp"
#include "io/chunks.hpp"

namespace freshet::io {

/// A line holds all of a hub's neighbours: this is about 15 million.
inline constexpr std::size_t kMaxListBytes = std::size_t{128} << 20;

/// What stands between the blanks of some whole lines, without comments.
struct Words {
  struct Line {
    std::uint32_t begin;
    std::uint32_t end;
    /// From 1, in this piece. Comments count.
    std::uint32_t number;
  };

  IdColumn ids;
  Buffer<Line> lines;
  /// What the input has before these. Blank lines count from the first word on.
  std::uint64_t words_before = 0;
  std::uint64_t lines_before = 0;
  std::uint64_t numbers_before = 0;

  std::uint64_t number_of(const Line& line) const { return numbers_before + line.number; }
  /// The number of the line that holds word `i`.
  std::uint64_t number_at(std::size_t i) const;
};

/// The team splits a round of chunks into words, and a format then makes rows of each piece alone.
class WordSource : public Source {
 public:
  /// Lines that start with one of `comments` are skipped. `head` gets at least `head_words`, if there are
  /// any.
  WordSource(const std::string& path, const ReadOptions& options, InputFormat format, std::string comments,
             std::size_t head_words);

  bool can_delete() const override { return false; }
  void read_weights(WeightUse use) override;
  InputShape shape() const override;
  std::span<const RowSlice> next(std::size_t limit) final;
  ReadProgress progress() const final { return {bytes_done_, input_.size()}; }

 protected:
  /// The first piece, until the first `next`.
  const Words& head() const { return pieces_[0].words; }
  /// Its start, which is enough for any line of counts.
  std::string_view head_text() const;
  /// Throws for more vertices than the limits or the file have room for.
  void check_declared(std::uint64_t vertices, std::uint64_t line) const;
  const std::string& name() const { return input_.name(); }
  bool keeps_weights() const { return weight_use_ != WeightUse::kIgnored; }

  /// These throw for a word that is something else.
  std::uint64_t whole_number(const Words& words, std::size_t i) const {
    if (words.ids.type(i) != IdType::kUnsigned) refuse_word(words, i, "is not a whole number");
    return words.ids.words[i];
  }
  Weight weight(const Words& words, std::size_t i) const;
  [[noreturn]] void refuse(std::uint64_t line, const std::string& cause) const;

  virtual bool has_weights() const { return false; }
  /// A round that reaches to `end` is prepared; then threads call `gather` for all its pieces, and then
  /// `convert`.
  virtual void prepare(const Words& /*end*/) {}
  virtual void gather(const Words& /*words*/) {}
  virtual void convert(const Words& words, Rows& rows) = 0;
  /// Throws if the input has ended too soon. `end` has no words of its own.
  virtual void check_end(const Words& /*end*/) const {}

 private:
  struct WordPiece {
    Chunk chunk;
    Words words;
    std::uint32_t numbers = 0;
    /// Why the line after the last is refused, if it is.
    std::string fault;
    Rows rows;
    std::exception_ptr failure;
  };

  void split(WordPiece& piece) const;
  void convert_round();
  [[noreturn]] void refuse_word(const Words& words, std::size_t i, std::string_view cause) const;

  Input input_;
  std::unique_ptr<ChunkReader> reader_;
  InputFormat format_;
  std::string comments_;
  bool weights_are_off_;
  WeightUse weight_use_ = WeightUse::kIgnored;

  std::vector<WordPiece> pieces_;
  bool head_waits_ = true;
  /// The pieces of this round, and the next row to hand out.
  std::size_t count_ = 0;
  std::size_t piece_ = 0;
  std::size_t row_ = 0;
  /// Counts all that has been split.
  Words end_;
  bool ended_ = false;
  std::exception_ptr failure_;
  std::uint64_t bytes_done_ = 0;
  std::vector<RowSlice> slices_;
};

std::unique_ptr<Source> open_adjacency(const std::string& path, const ReadOptions& options);
std::unique_ptr<Source> open_metis(const std::string& path, const ReadOptions& options);
std::unique_ptr<Source> open_ligra(const std::string& path, const ReadOptions& options);

}  // namespace freshet::io
