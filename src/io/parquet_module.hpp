#pragma once

// What Freshet asks of the module that links Arrow, whose code is in io/parquet/. The module can call nothing
// of Freshet's that is not inline, so it throws the standard's exceptions, and knows nothing of graphs.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/base/function_ref.hpp"
#include "freshet/base/table.hpp"

namespace freshet::io {

/// A column at the top of a file's schema.
struct ParquetField {
  /// How its cells come.
  enum class Kind : std::uint8_t {
    kSigned,
    kUnsigned,
    /// The bits of a double.
    kReal,
    kText,
    /// A decimal that is no 64-bit integer by its type. It is spelt as text: `1250e-2`, or without a scale
    /// `1250`.
    kDecimal,
    /// A signed count of `unit_nanoseconds` since 1970.
    kInstant,
    /// It cannot be read.
    kOther,
  };

  std::string name;
  Kind kind = Kind::kOther;
  /// For messages, as in: booleans.
  std::string holds;
  /// The digits after a decimal's point.
  int scale = 0;
  std::int64_t unit_nanoseconds = 0;
  /// In the first row group, encoded but not compressed.
  double bytes_per_row = 0;

  bool is_spelt() const { return kind == Kind::kText || kind == Kind::kDecimal; }
};

enum class ParquetFlaw : std::uint8_t { kNone, kNull, kTooLong, kEmpty, kZeroByte, kInvalid };

/// Some consecutive cells of a column.
struct ParquetCells {
  /// The module gives no more cells once their text is this long.
  static constexpr std::size_t kFullText = std::size_t{32} << 20;

  /// As in an `IdColumn`. For a cell that is too long, its size.
  Buffer<std::uint64_t> words;
  Buffer<char> text;
  /// Empty while no cell has one. The module finds only `kNull` and `kTooLong`.
  Buffer<ParquetFlaw> flaws;

  std::size_t size() const { return words.size(); }
  ParquetFlaw flaw(std::size_t row) const { return row < flaws.size() ? flaws[row] : ParquetFlaw::kNone; }
  void mark(std::size_t row, ParquetFlaw flaw) {
    if (flaws.size() <= row) flaws.resize(words.size(), ParquetFlaw::kNone);
    flaws[row] = flaw;
  }
  std::string_view spelling(std::size_t row) const {
    return {text.data() + (words[row] >> IdColumn::kLengthBits), words[row] & Id::kMaxTextBytes};
  }
};

/// Decodes one column, a page at a time. Each may be used by a thread of its own.
class ParquetCursor {
 public:
  virtual ~ParquetCursor() = default;
  /// Replaces `cells` with `count` from the row `first` of a row group, or with fewer if their text is full.
  /// Going on is cheapest, and pages that are passed over are not decompressed.
  virtual void read(std::size_t group, std::uint64_t first, std::size_t count, ParquetCells& cells) = 0;
};

class ParquetFile {
 public:
  virtual ~ParquetFile() = default;
  /// The file must outlast it.
  virtual std::unique_ptr<ParquetCursor> cursor(std::size_t field) const = 0;

  std::vector<ParquetField> fields;
  std::vector<std::uint64_t> group_rows;
  std::uint64_t bytes = 0;
};

/// A column to be written.
struct ParquetTarget {
  enum class Type : std::uint8_t { kSigned, kUnsigned, kReal, kString, kBinary };

  std::string name;
  Type type = Type::kSigned;
};

/// Encodes a file in memory, a row group at a time. `append` for different columns and `drain` may run at
/// once.
class ParquetEncoder {
 public:
  virtual ~ParquetEncoder() = default;
  virtual void start_group() = 0;
  /// `kNoId` and `kInfiniteInteger` become null.
  virtual void append(std::size_t column, const Column& values) = 0;
  virtual void end_group() = 0;
  virtual void end_file() = 0;
  /// Hands over the bytes of all that has ended.
  virtual void drain(FunctionRef<void(std::string_view)> take) = 0;
};

struct ParquetModule {
  /// Reads the footer alone.
  std::unique_ptr<ParquetFile> (*open)(const std::string& path);
  std::unique_ptr<ParquetEncoder> (*encode)(const std::vector<ParquetTarget>& columns);
};

/// Loads the module, once. Throws an error of this `kind` about `path` if there is none.
const ParquetModule& parquet_module(const std::string& path, Error::Kind kind);

}  // namespace freshet::io
