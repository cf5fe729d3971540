#pragma once

// Turns each of Parquet's physical types into a word of `ParquetCells`.

#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>
#include <parquet/exception.h>
#include <parquet/schema.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include "io/parquet_module.hpp"

namespace freshet::io {

class ArrowValues {
 public:
  ArrowValues(const ParquetField& field, const parquet::ColumnDescriptor& column)
      : kind_(field.kind),
        exponent_(field.scale == 0 ? "" : "e-" + std::to_string(field.scale)),
        fixed_length_(static_cast<std::uint32_t>(column.type_length())),
        uuid_(column.logical_type()->is_UUID()) {}

  /// The calls between these two add their text to `cells`.
  void start(ParquetCells& cells) {
    cells_ = &cells;
    text_size_ = 0;
  }
  void finish() { cells_->text.resize(text_size_); }
  bool is_full() const { return text_size_ >= ParquetCells::kFullText; }

  std::uint64_t word(std::int64_t value, std::size_t row) {
    if (kind_ != Kind::kDecimal) return static_cast<std::uint64_t>(value);
    std::array<char, 24> digits;
    return spell_decimal({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr}, row);
  }
  std::uint64_t word(std::int32_t value, std::size_t row) {
    return kind_ == Kind::kUnsigned ? static_cast<std::uint32_t>(value) : word(std::int64_t{value}, row);
  }
  static std::uint64_t word(double value, std::size_t /*row*/) { return std::bit_cast<std::uint64_t>(value); }

  /// A Julian day and its nanoseconds become microseconds, or the most that fit.
  static std::uint64_t word(const parquet::Int96& value, std::size_t /*row*/) {
    constexpr std::int64_t kDayOf1970 = 2'440'588;
    constexpr std::int64_t kMostDays = 100'000'000;
    std::int64_t nanoseconds = 0;
    std::memcpy(&nanoseconds, &value, sizeof nanoseconds);
    const std::int64_t days =
        std::clamp(static_cast<std::int32_t>(value.value[2]) - kDayOf1970, -kMostDays, kMostDays);
    return static_cast<std::uint64_t>(days * 86'400'000'000 + nanoseconds / 1000 -
                                      (nanoseconds % 1000 < 0 ? 1 : 0));
  }

  std::uint64_t word(const parquet::ByteArray& value, std::size_t row) {
    if (kind_ == Kind::kDecimal) return wide_decimal(value, row);
    return spell({reinterpret_cast<const char*>(value.ptr), value.len}, row);
  }
  std::uint64_t word(const parquet::FixedLenByteArray& value, std::size_t row) {
    if (kind_ == Kind::kReal) return word(arrow::util::Float16::FromLittleEndian(value.ptr).ToDouble(), row);
    return uuid_ ? spell_uuid(value.ptr, row) : word(parquet::ByteArray(fixed_length_, value.ptr), row);
  }

 private:
  using Kind = ParquetField::Kind;

  std::uint64_t spell(std::string_view text, std::size_t row) {
    if (text.size() > Id::kMaxTextBytes) [[unlikely]] {
      cells_->mark(row, ParquetFlaw::kTooLong);
      return text.size();
    }
    const std::uint64_t word = text_size_ << IdColumn::kLengthBits | text.size();
    append(text);
    return word;
  }

  void append(std::string_view text) {
    Buffer<char>& all = cells_->text;
    if (text_size_ + text.size() > all.size()) [[unlikely]]
      all.resize(std::max(all.capacity(), 2 * (text_size_ + text.size())));
    text_size_ += text.copy(all.data() + text_size_, text.size());
  }

  std::uint64_t spell_decimal(std::string_view digits, std::size_t row) {
    const std::uint64_t word = spell(digits, row);
    append(exponent_);
    return word + exponent_.size();
  }

  /// `value` is in two's complement, with the highest byte first.
  std::uint64_t wide_decimal(const parquet::ByteArray& value, std::size_t row) {
    if (value.len == 0) throw parquet::ParquetException("a decimal has no bytes");
    std::int64_t small = static_cast<std::int8_t>(value.ptr[0]);
    bool fits = true;
    for (std::uint32_t i = 1; fits && i < value.len; ++i) {
      fits = !__builtin_mul_overflow(small, 256, &small);
      small |= value.ptr[i];
    }
    if (fits) return word(small, row);
    PARQUET_ASSIGN_OR_THROW(
        const arrow::Decimal256 wide,
        arrow::Decimal256::FromBigEndian(value.ptr, static_cast<std::int32_t>(value.len)));
    return spell_decimal(wide.ToIntegerString(), row);
  }

  std::uint64_t spell_uuid(const std::uint8_t* bytes, std::size_t row) {
    constexpr std::string_view kHex = "0123456789abcdef";
    std::array<char, 36> text;
    for (std::size_t i = 0, size = 0; i < 16; ++i) {
      if (i == 4 || i == 6 || i == 8 || i == 10) text[size++] = '-';
      text[size++] = kHex[bytes[i] >> 4];
      text[size++] = kHex[bytes[i] & 15];
    }
    return spell({text.data(), text.size()}, row);
  }

  Kind kind_;
  std::string exponent_;
  std::uint32_t fixed_length_;
  bool uuid_;
  ParquetCells* cells_ = nullptr;
  std::size_t text_size_ = 0;
};

}  // namespace freshet::io
