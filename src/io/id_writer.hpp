#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "freshet/base/id.hpp"
#include "io/digits.hpp"
#include "io/scan.hpp"

namespace freshet::io {

/// Empties a column of one-byte `values` if all are `usual`.
template <class T>
void drop_if_all(Buffer<T>& values, T usual) {
  static_assert(sizeof(T) == 1);
  // Each equals its successor; `memcmp` sees that a vector at a time.
  if (!values.empty() && values[0] == usual &&
      std::memcmp(values.data(), values.data() + 1, values.size() - 1) == 0)
    values.clear();
}

/// Fills an `IdColumn` in place. The column is valid again after `finish`.
class IdWriter {
 public:
  /// The ids will have at most `text_bytes` of text. Memory that no text reaches is never touched.
  IdWriter(IdColumn& column, std::size_t text_bytes) : column_(column) {
    column.text.resize(text_bytes + kPadding);
  }

  void make_room(std::size_t rows) {
    column_.words.resize(rows);
    column_.types.resize(rows);
  }

  bool is_text(std::size_t row) const { return column_.types[row] == IdType::kText; }

  void put(std::size_t row, Id id) {
    column_.types[row] = id.type();
    column_.words[row] = id.is_text() ? text_word(text_size_, id.text().size()) : id.word();
    if (id.is_text()) text_size_ += id.text().copy(column_.text.data() + text_size_, id.text().size());
  }

  /// Writes up to `count` of `cells` from `row` on, and returns how many. It stops at a cell that is empty or
  /// padded with spaces, and at text for which `refuse` holds.
  template <class Refuse>
  std::size_t put_cells(std::size_t row, CellColumn cells, std::size_t count, const Refuse& refuse) {
    std::uint64_t* words = column_.words.data() + row;
    IdType* types = column_.types.data() + row;
    if (convert_integers(cells, count, words, types)) return count;

    char* text = column_.text.data();
    std::size_t text_size = text_size_;
    std::size_t i = 0;
    for (; i < count; ++i) {
      std::string_view cell = cells[i];
      // A space may follow the comma, as in `1, 2`.
      cell = cell.starts_with(' ') ? cell.substr(1) : without_quotes(cell);
      if (cell.empty()) break;
      const std::uint64_t minus = cell[0] == '-' ? 1 : 0;
      std::uint64_t value = 0;
      if (cell[0] <= '9' && to_unsigned(cell.data() + minus, cell.size() - minus, value) &&
          apply_sign(value, minus, words[i])) {
        types[i] = minus == 0 ? IdType::kUnsigned : IdType::kNegative;
        continue;
      }
      if (cell.front() == ' ' || cell.back() == ' ' || refuse(cell)) break;
      std::memcpy(text + text_size, cell.data(), kShortText);
      if (cell.size() > kShortText) std::memcpy(text + text_size, cell.data(), cell.size());
      words[i] = text_word(text_size, cell.size());
      types[i] = IdType::kText;
      text_size += cell.size();
    }
    text_size_ = text_size;
    return i;
  }

  /// How many of the `count` ids from `row` on are from 1 to `last`, before one that is not.
  std::size_t count_within(std::size_t row, std::size_t count, std::uint64_t last) const {
    std::size_t i = 0;
    while (i < count && column_.types[row + i] == IdType::kUnsigned && column_.words[row + i] - 1 < last) ++i;
    return i;
  }

  /// Takes back the last rows written, `[begin, end)`.
  void take_back(std::size_t begin, std::size_t end) {
    while (begin < end && !is_text(begin)) ++begin;
    if (begin < end) text_size_ = column_.words[begin] >> IdColumn::kLengthBits;
  }

  void finish(std::size_t rows) {
    make_room(rows);
    column_.text.resize(text_size_);
    drop_if_all(column_.types, IdType::kUnsigned);
  }

 private:
  /// Copying this much, whatever the length, takes two instructions and no call.
  static constexpr std::size_t kShortText = 32;

  static std::uint64_t text_word(std::size_t offset, std::size_t size) {
    return offset << IdColumn::kLengthBits | size;
  }

  IdColumn& column_;
  std::size_t text_size_ = 0;
};

}  // namespace freshet::io
