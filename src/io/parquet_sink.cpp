// Chooses the types of a table's columns, and has the team encode it.

#include <fmt/core.h>

#include <array>
#include <bit>
#include <span>
#include <utility>

#include "freshet/runtime/parallel.hpp"
#include "io/parquet.hpp"
#include "io/parquet_module.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

/// As pyarrow writes them. A row group ends with the piece that fills it.
constexpr std::size_t kParquetGroupRows = std::size_t{1} << 20;
/// Smaller pieces, such as the changes of a small batch, are joined.
constexpr std::size_t kParquetSmallPiece = 4096;

bool is_ascii_text(std::string_view text) {
  char bits = 0;
  for (const char c : text) bits = static_cast<char>(bits | c);
  return (bits & 0x80) == 0;
}

bool is_utf8_text(std::string_view text) {
  while (!text.empty()) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    const auto ones = static_cast<std::size_t>(std::countl_one(byte(0)));
    if (ones == 1 || ones > 4 || ones > text.size()) return false;
    char32_t code = byte(0) & (0x7FU >> ones);
    for (std::size_t i = 1; i < ones; ++i) {
      if (byte(i) >> 6 != 2) return false;
      code = code << 6 | (byte(i) & 0x3FU);
    }
    constexpr std::array<char32_t, 5> kLeast{0, 0, 0x80, 0x800, 0x10000};
    if (code < kLeast[ones] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return false;
    text.remove_prefix(std::max<std::size_t>(ones, 1));
  }
  return true;
}

/// What the ids of a column have been so far.
struct IdsWritten {
  bool negative = false;
  bool above_signed = false;
  bool text = false;
  /// The first that is not UTF-8.
  std::string binary;

  void note(const IdColumn& ids) {
    std::uint64_t bits = 0;
    if (ids.types.empty()) {
      for (const std::uint64_t word : ids.words) bits |= word;
    }
    const bool ascii = is_ascii_text({ids.text.data(), ids.text.size()});
    for (std::size_t row = 0; row < ids.types.size(); ++row) {
      const Id id = ids[row];
      if (id.type() == IdType::kUnsigned) bits |= id.word();
      negative |= id.type() == IdType::kNegative;
      if (!id.is_text()) continue;
      text |= !id.text().empty();
      if (!ascii && binary.empty() && !is_utf8_text(id.text())) binary = id.text();
    }
    above_signed |= bits >> 63 != 0;
  }

  ParquetTarget::Type type() const {
    using Type = ParquetTarget::Type;
    if (!binary.empty()) return Type::kBinary;
    if (text || (negative && above_signed)) return Type::kString;
    return above_signed ? Type::kUnsigned : Type::kSigned;
  }
};

/// A file has one type for each column, and the last id may be the first text. So a table is held until it
/// is whole. A log may have no end, so its ids are strings, and it is held only until a row group is full.
class ParquetSink final : public Sink {
 public:
  ParquetSink(const std::string& path, Output::Mode mode)
      : path_(path),
        module_(parquet_module(path, Error::Kind::kWrongCall)),
        output_(path, Output::Mode::kWhole, Output::Format::kParquet),
        is_log_(mode == Output::Mode::kLog) {}

  void write(const Table& piece) override {
    seen_.resize(piece.columns.size());
    const bool small = piece.rows() < kParquetSmallPiece;
    const bool joins = small && !held_.empty() && held_.back().rows() < kParquetSmallPiece;
    if (!joins) held_.emplace_back().columns.resize(piece.columns.size());
    const auto hold = [&](std::size_t i) {
      const Column& column = piece.columns[i];
      if (const auto* ids = std::get_if<IdColumn>(&column.values)) seen_[i].note(*ids);
      if (is_log_ && !seen_[i].binary.empty()) {
        throw Error(
            path_, 0,
            fmt::format("{} is not UTF-8, which the strings of a Parquet log require; write .tsv or .csv",
                        shown(seen_[i].binary)));
      }
      joins ? join(held_.back().columns[i], column) : void(held_.back().columns[i] = column);
    };
    parallel_for(piece.columns.size(), small ? piece.columns.size() : 1, hold);
    held_rows_ += piece.rows();
    if (is_log_ && held_rows_ >= kParquetGroupRows) encode(false);
  }

  /// Nothing can be read before the footer is written.
  void flush() override {}

  void close() override {
    encode(true);
    output_.close();
  }

 private:
  static void join(Column& to, const Column& from) {
    const auto append = [&]<class Values>(Values& values) {
      const auto& more = std::get<Values>(from.values);
      for (std::size_t row = 0; row < more.size(); ++row) values.push_back(more[row]);
    };
    std::visit(append, to.values);
  }

  std::vector<ParquetTarget> targets() const {
    using Type = ParquetTarget::Type;
    std::vector<ParquetTarget> columns;
    for (std::size_t i = 0; i < seen_.size(); ++i) {
      const Column& column = held_.front().columns[i];
      Type type = std::holds_alternative<RealColumn>(column.values) ? Type::kReal : Type::kSigned;
      if (std::holds_alternative<IdColumn>(column.values)) type = is_log_ ? Type::kString : seen_[i].type();
      columns.push_back({column.name, type});
    }
    return columns;
  }

  /// Writes all that is held, and if it is the `last`, the footer.
  void encode(bool last) {
    try {
      if (!encoder_) encoder_ = module_.encode(targets());
      for (std::size_t begin = 0, end = 0; begin < held_.size(); begin = end) {
        std::size_t rows = 0;
        while (end < held_.size() && rows < kParquetGroupRows) rows += held_[end++].rows();
        if (rows > 0) encode_group(std::span(held_).subspan(begin, end - begin), rows);
      }
      if (last) encoder_->end_file();
    } catch (const Error&) {
      throw;
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& fault) {
      throw Error(path_, 0, fmt::format("cannot write Parquet: {}; write .tsv or .csv", fault.what()));
    }
    drain();
    held_.clear();
    held_rows_ = 0;
  }

  /// A task for each column, and one that writes the row group before.
  void encode_group(std::span<Table> pieces, std::size_t rows) {
    encoder_->start_group();
    const std::size_t columns = seen_.size();
    parallel_for(columns + 1, rows < kParquetSmallPiece ? columns + 1 : 1, [&](std::size_t i) {
      if (i == columns) return drain();
      for (Table& piece : pieces) encoder_->append(i, std::exchange(piece.columns[i], {}));
    });
    encoder_->end_group();
  }

  void drain() {
    encoder_->drain([&](std::string_view bytes) { output_.write(bytes); });
  }

  std::string path_;
  const ParquetModule& module_;
  Output output_;
  bool is_log_;
  std::vector<Table> held_;
  std::size_t held_rows_ = 0;
  std::vector<IdsWritten> seen_;
  std::unique_ptr<ParquetEncoder> encoder_;
};

}  // namespace

std::unique_ptr<Sink> open_parquet_sink(const std::string& path, Output::Mode mode) {
  return std::make_unique<ParquetSink>(path, mode);
}

}  // namespace freshet::io
