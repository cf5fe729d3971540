// Decodes any range of a column's rows.

#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include <stdexcept>

#include "io/parquet/module.hpp"
#include "io/parquet/values.hpp"

namespace freshet::io {
namespace {

template <class Physical>
class ArrowCursor final : public ParquetCursor {
 public:
  ArrowCursor(parquet::ParquetFileReader& file, arrow::MemoryPool& pool, int leaf, const ParquetField& field)
      : file_(file),
        pool_(pool),
        leaf_(leaf),
        column_(*file.metadata()->schema()->Column(leaf)),
        converter_(field, column_),
        is_spelt_(field.is_spelt()) {}

  void read(std::size_t group, std::uint64_t first, std::size_t count, ParquetCells& cells) override {
    const auto row = static_cast<std::int64_t>(first);
    if (!reader_ || group != group_ || row < position_) open(group);
    move_to(row);
    cells.words.resize(count);
    cells.flaws.clear();
    converter_.start(cells);
    std::size_t done = 0;
    while (done < count && !converter_.is_full()) done = read_batch(done, cells);
    converter_.finish();
    cells.words.resize(done);
    if (position_ == group_rows_ && pages_end_ != group_rows_) throw miscount();
  }

 private:
  using Value = typename Physical::c_type;
  /// Values and levels stay in the nearest cache until they are converted.
  static constexpr std::size_t kBatch = 2048;

  static std::runtime_error miscount() {
    return std::runtime_error("a column has not as many values as its row group has rows");
  }

  void open(std::size_t group) {
    reader_.reset();
    const std::shared_ptr<parquet::RowGroupReader> rows = file_.RowGroup(static_cast<int>(group));
    group_ = group;
    group_rows_ = rows->metadata()->num_rows();
    position_ = wanted_ = pages_end_ = 0;
    if (rows->metadata()->ColumnChunk(leaf_)->num_values() != group_rows_) throw miscount();
    std::unique_ptr<parquet::PageReader> pages = rows->GetColumnPageReader(leaf_);
    pages->set_data_page_filter([this](const parquet::DataPageStats& page) {
      position_ = pages_end_;
      pages_end_ += page.num_values;
      return pages_end_ <= wanted_;
    });
    reader_ = std::static_pointer_cast<parquet::TypedColumnReader<Physical>>(
        parquet::ColumnReader::Make(&column_, std::move(pages), &pool_));
  }

  void move_to(std::int64_t row) {
    wanted_ = row;
    while (position_ < row) {
      if (position_ < pages_end_) {
        decode(std::min({row - position_, pages_end_ - position_, std::int64_t{kBatch}}), values_.data());
      } else if (!reader_->HasNext()) {
        throw miscount();
      }
    }
  }

  /// Decodes at most `limit` rows of one page. Returns their number, and that of those which are not null.
  std::pair<std::size_t, std::size_t> decode(std::int64_t limit, Value* values) {
    wanted_ = std::max(wanted_, position_);  // which passes over empty pages too
    std::int64_t present = 0;
    const std::int64_t rows = reader_->ReadBatch(limit, levels_.data(), nullptr, values, &present);
    if (rows <= 0) throw miscount();
    position_ += rows;
    if (present != rows && (column_.max_definition_level() == 0 ||
                            present != std::count(levels_.begin(), levels_.begin() + rows, 1)))
      throw miscount();
    return {rows, present};
  }

  /// Fills `cells` further from `row`, and returns the row at which it stopped.
  std::size_t read_batch(std::size_t row, ParquetCells& cells) {
    const auto limit = static_cast<std::int64_t>(std::min(kBatch, cells.size() - row));
    std::uint64_t* words = cells.words.data() + row;
    if constexpr (std::is_same_v<Value, std::int64_t>) {
      if (!is_spelt_) {
        const auto [rows, present] = decode(limit, reinterpret_cast<Value*>(words));
        if (present == rows) return row + rows;
        std::copy_n(words, present, values_.begin());
        return convert(row, rows, false, cells);
      }
    }
    const auto [rows, present] = decode(limit, values_.data());
    return convert(row, rows, present == rows, cells);
  }

  std::size_t convert(std::size_t row, std::size_t count, bool all_present, ParquetCells& cells) {
    const Value* value = values_.data();
    for (std::size_t i = 0; i < count && !converter_.is_full(); ++i, ++row) {
      if (all_present || levels_[i] == 1) {
        cells.words[row] = converter_.word(*value++, row);
      } else {
        cells.words[row] = 0;
        cells.mark(row, ParquetFlaw::kNull);
      }
    }
    return row;
  }

  parquet::ParquetFileReader& file_;
  arrow::MemoryPool& pool_;
  int leaf_;
  const parquet::ColumnDescriptor& column_;
  ArrowValues converter_;
  bool is_spelt_;

  std::shared_ptr<parquet::TypedColumnReader<Physical>> reader_;
  std::size_t group_ = 0;
  std::int64_t group_rows_ = 0;
  /// The row that the reader gives next, and the one after the pages that it has come to.
  std::int64_t position_ = 0;
  std::int64_t pages_end_ = 0;
  /// Pages that end before this row are passed over.
  std::int64_t wanted_ = 0;
  std::array<Value, kBatch> values_;
  std::array<std::int16_t, kBatch> levels_;
};

}  // namespace

std::unique_ptr<ParquetCursor> make_arrow_cursor(parquet::ParquetFileReader& file, arrow::MemoryPool& pool,
                                                 int leaf, const ParquetField& field) {
  switch (file.metadata()->schema()->Column(leaf)->physical_type()) {
    case parquet::Type::INT32:
      return std::make_unique<ArrowCursor<parquet::Int32Type>>(file, pool, leaf, field);
    case parquet::Type::INT64:
      return std::make_unique<ArrowCursor<parquet::Int64Type>>(file, pool, leaf, field);
    case parquet::Type::INT96:
      return std::make_unique<ArrowCursor<parquet::Int96Type>>(file, pool, leaf, field);
    case parquet::Type::FLOAT:
      return std::make_unique<ArrowCursor<parquet::FloatType>>(file, pool, leaf, field);
    case parquet::Type::DOUBLE:
      return std::make_unique<ArrowCursor<parquet::DoubleType>>(file, pool, leaf, field);
    case parquet::Type::BYTE_ARRAY:
      return std::make_unique<ArrowCursor<parquet::ByteArrayType>>(file, pool, leaf, field);
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return std::make_unique<ArrowCursor<parquet::FLBAType>>(file, pool, leaf, field);
    default:
      throw std::runtime_error("a column has an unknown type");
  }
}

}  // namespace freshet::io
