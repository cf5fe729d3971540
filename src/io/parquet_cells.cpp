#include "io/parquet_cells.hpp"

#include <bit>

#include "io/id_writer.hpp"
#include "io/parquet_layout.hpp"
#include "io/row_parser.hpp"
#include "io/text.hpp"

namespace freshet::io {
namespace {

void type_parquet_integers(const ParquetCells& cells, Buffer<IdType>& types) {
  std::uint64_t bits = 0;
  for (const std::uint64_t word : cells.words) bits |= word;
  if (bits >> 63 == 0) return;
  types.resize(cells.size());
  std::ranges::transform(cells.words, types.begin(), [](std::uint64_t word) {
    return word >> 63 == 0 ? IdType::kUnsigned : IdType::kNegative;
  });
}

void type_parquet_spellings(ParquetCells& cells, Buffer<IdType>& types) {
  const std::size_t text_bytes = cells.text.size();
  const bool has_zero = std::string_view(cells.text.data(), text_bytes).find('\0') != std::string::npos;
  cells.text.resize(text_bytes + kPadding, '\0');  // digits are read eight at a time
  types.assign(cells.size(), IdType::kUnsigned);
  bool has_text = false;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (cells.flaw(row) != ParquetFlaw::kNone) continue;
    const std::string_view cell = cells.spelling(row);
    if (cell.empty()) {
      cells.mark(row, ParquetFlaw::kEmpty);
      continue;
    }
    const std::uint64_t minus = cell[0] == '-' ? 1 : 0;
    std::uint64_t value = 0;
    if (cell[0] <= '9' && to_unsigned(cell.data() + minus, cell.size() - minus, value) &&
        apply_sign(value, minus, value)) {
      cells.words[row] = value;
      types[row] = minus == 0 ? IdType::kUnsigned : IdType::kNegative;
      continue;
    }
    types[row] = IdType::kText;
    has_text = true;
    if (has_zero && cell.find('\0') != std::string::npos) cells.mark(row, ParquetFlaw::kZeroByte);
  }
  cells.text.resize(has_text ? text_bytes : 0);
  drop_if_all(types, IdType::kUnsigned);
}

/// Calls `convert(row)` for each cell that holds something, and marks those for which it fails.
template <class Convert>
void convert_parquet_cells(ParquetCells& cells, bool spelt, const Convert& convert) {
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (cells.flaw(row) != ParquetFlaw::kNone || convert(row)) continue;
    cells.mark(row,
               spelt && trimmed(cells.spelling(row)).empty() ? ParquetFlaw::kEmpty : ParquetFlaw::kInvalid);
  }
}

bool scale_parquet_instant(std::int64_t count, std::int64_t unit_nanoseconds, Time& time) {
  std::int64_t microseconds = 0;
  if (unit_nanoseconds == 1) {
    microseconds = count / 1000 - (count % 1000 < 0 ? 1 : 0);
  } else if (__builtin_mul_overflow(count, unit_nanoseconds / 1000, &microseconds)) {
    return false;
  }
  time = Time(Duration(microseconds));
  return microseconds >= -kLongestDuration.count() && microseconds <= kLongestDuration.count();
}

}  // namespace

void convert_parquet_ids(const ParquetField& field, ParquetCells& cells, IdColumn& ids) {
  ids.types.clear();
  if (field.kind == ParquetField::Kind::kSigned) type_parquet_integers(cells, ids.types);
  if (field.is_spelt()) type_parquet_spellings(cells, ids.types);
  ids.words.swap(cells.words);
  ids.text.swap(cells.text);
}

void convert_parquet_weights(const ParquetField& field, WeightUse use, ParquetCells& cells,
                             Buffer<Weight>& weights) {
  weights.assign(cells.size(), kNoWeight);
  convert_parquet_cells(cells, field.is_spelt(), [&](std::size_t row) {
    const std::uint64_t word = cells.words[row];
    if (field.kind == ParquetField::Kind::kReal) {
      weights[row] = std::bit_cast<double>(word);
    } else if (field.kind == ParquetField::Kind::kSigned) {
      weights[row] = static_cast<Weight>(static_cast<std::int64_t>(word));
    } else if (field.kind == ParquetField::Kind::kUnsigned) {
      weights[row] = static_cast<Weight>(word);
    } else {
      weights[row] = to_number(trimmed(cells.spelling(row))).value_or(kNoWeight);
    }
    return weight_fault(weights[row], use).empty();
  });
}

void convert_parquet_times(const ParquetField& field, const TimeFormat& format, ParquetCells& cells,
                           Buffer<Time>& times) {
  times.resize(cells.size());
  const WholeTimes whole(format);
  convert_parquet_cells(cells, field.is_spelt(), [&](std::size_t row) {
    const std::uint64_t word = cells.words[row];
    if (field.kind == ParquetField::Kind::kInstant)
      return scale_parquet_instant(static_cast<std::int64_t>(word), field.unit_nanoseconds, times[row]);
    if (field.is_spelt()) return read_time(trimmed(cells.spelling(row)), format, times[row]).empty();
    return (field.kind != ParquetField::Kind::kReal && whole.scale(word, times[row])) ||
           read_time(parquet_cell_text(field, cells, row), format, times[row]).empty();
  });
}

void convert_parquet_ops(ParquetCells& cells, Buffer<Op>& ops) {
  ops.assign(cells.size(), Op::kAddEdge);
  // A file seldom has more than one word for each operation.
  std::string_view adds = "+";
  std::string_view removes = "-";
  convert_parquet_cells(cells, true, [&](std::size_t row) {
    const std::string_view word = cells.spelling(row);
    if (word != adds && word != removes) {
      const std::optional<Op> op = op_of(trimmed(word));
      if (!op) return false;
      (op == Op::kAddEdge ? adds : removes) = word;
    }
    if (word == removes) ops[row] = Op::kRemoveEdge;
    return true;
  });
}

}  // namespace freshet::io
