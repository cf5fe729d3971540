// Encodes tables in the way that every reader knows: plain values, dictionaries for text, and Snappy.

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include <array>
#include <charconv>
#include <optional>

#include "io/parquet/module.hpp"

namespace freshet::io {
namespace {

using TargetType = ParquetTarget::Type;

/// Values and levels stay in the nearest cache until they are encoded.
constexpr std::size_t kEncodedAtOnce = 1024;

/// Keeps what it is given, without a copy where it can.
class HeldBytes final : public arrow::io::OutputStream {
 public:
  arrow::Status Write(const std::shared_ptr<arrow::Buffer>& bytes) override {
    position_ += bytes->size();
    pieces.push_back(bytes);
    return arrow::Status::OK();
  }
  arrow::Status Write(const void* bytes, std::int64_t size) override {
    return Write(
        arrow::Buffer::FromString({static_cast<const char*>(bytes), static_cast<std::size_t>(size)}));
  }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  std::vector<std::shared_ptr<arrow::Buffer>> pieces;

 private:
  std::int64_t position_ = 0;
};

parquet::schema::NodePtr node_of(const ParquetTarget& column) {
  const auto node = [&](const std::shared_ptr<const parquet::LogicalType>& logical,
                        parquet::Type::type type) {
    return parquet::schema::PrimitiveNode::Make(column.name, parquet::Repetition::OPTIONAL, logical, type);
  };
  switch (column.type) {
    case TargetType::kSigned:
      return node(parquet::LogicalType::None(), parquet::Type::INT64);
    case TargetType::kUnsigned:
      return node(parquet::LogicalType::Int(64, false), parquet::Type::INT64);
    case TargetType::kReal:
      return node(parquet::LogicalType::None(), parquet::Type::DOUBLE);
    case TargetType::kString:
      return node(parquet::LogicalType::String(), parquet::Type::BYTE_ARRAY);
    default:
      return node(parquet::LogicalType::None(), parquet::Type::BYTE_ARRAY);
  }
}

/// Writes `value(row)`, an optional, for each of `rows`. What it refers to must last for `kEncodedAtOnce`
/// rows.
template <class Physical, class MakeValue>
void encode_rows(parquet::ColumnWriter& column, std::size_t rows, const MakeValue& value) {
  std::array<typename Physical::c_type, kEncodedAtOnce> values;
  std::array<std::int16_t, kEncodedAtOnce> levels;
  for (std::size_t first = 0; first < rows; first += kEncodedAtOnce) {
    const std::size_t count = std::min(kEncodedAtOnce, rows - first);
    for (std::size_t i = 0, present = 0; i < count; ++i) {
      const std::optional<typename Physical::c_type> cell = value(first + i);
      levels[i] = cell ? 1 : 0;
      if (cell) values[present++] = *cell;
    }
    static_cast<parquet::TypedColumnWriter<Physical>&>(column).WriteBatch(
        static_cast<std::int64_t>(count), levels.data(), nullptr, values.data());
  }
}

void encode_column(parquet::ColumnWriter& column, const RealColumn& reals) {
  encode_rows<parquet::DoubleType>(column, reals.size(), [&](std::size_t row) { return reals[row]; });
}

void encode_column(parquet::ColumnWriter& column, const IntegerColumn& integers) {
  encode_rows<parquet::Int64Type>(column, integers.size(), [&](std::size_t row) {
    return integers[row] == kInfiniteInteger ? std::nullopt : std::optional(integers[row]);
  });
}

void encode_column(parquet::ColumnWriter& column, const IdColumn& ids) {
  if (column.type() == parquet::Type::INT64) {
    // The only text here is `kNoId`.
    return encode_rows<parquet::Int64Type>(column, ids.size(), [&](std::size_t row) {
      return ids.type(row) == IdType::kText ? std::nullopt : std::optional<std::int64_t>(ids.words[row]);
    });
  }
  std::array<std::array<char, 20>, kEncodedAtOnce> spellings;
  encode_rows<parquet::ByteArrayType>(
      column, ids.size(), [&](std::size_t row) -> std::optional<parquet::ByteArray> {
        const Id id = ids[row];
        if (id.is_text())
          return id.text().empty() ? std::nullopt : std::optional(parquet::ByteArray(id.text()));
        std::array<char, 20>& digits = spellings[row % kEncodedAtOnce];
        char* end =
            id.type() == IdType::kNegative
                ? std::to_chars(digits.begin(), digits.end(), static_cast<std::int64_t>(id.word())).ptr
                : std::to_chars(digits.begin(), digits.end(), id.word()).ptr;
        return parquet::ByteArray(std::string_view(digits.data(), end));
      });
}

class ArrowEncoder final : public ParquetEncoder {
 public:
  explicit ArrowEncoder(const std::vector<ParquetTarget>& columns) {
    parquet::WriterProperties::Builder properties;
    properties.memory_pool(arrow::system_memory_pool())
        ->compression(parquet::Compression::SNAPPY)
        ->disable_dictionary()
        ->disable_write_page_index()
        ->set_size_statistics_level(parquet::SizeStatisticsLevel::None);
    parquet::schema::NodeVector nodes;
    for (const ParquetTarget& column : columns) {
      nodes.push_back(node_of(column));
      if (column.type == TargetType::kString || column.type == TargetType::kBinary)
        properties.enable_dictionary(column.name);
    }
    const auto root = parquet::schema::GroupNode::Make("schema", parquet::Repetition::REQUIRED, nodes);
    file_ = parquet::ParquetFileWriter::Open(
        bytes_, std::static_pointer_cast<parquet::schema::GroupNode>(root), properties.build());
  }

  void start_group() override { group_ = file_->AppendBufferedRowGroup(); }
  void append(std::size_t column, const Column& values) override {
    parquet::ColumnWriter& writer = *group_->column(static_cast<int>(column));
    std::visit([&](const auto& cells) { encode_column(writer, cells); }, values.values);
  }
  void end_group() override { group_->Close(); }
  void end_file() override { file_->Close(); }

  void drain(FunctionRef<void(std::string_view)> take) override {
    for (const std::shared_ptr<arrow::Buffer>& piece : bytes_->pieces) take(std::string_view(*piece));
    bytes_->pieces.clear();
  }

 private:
  std::shared_ptr<HeldBytes> bytes_ = std::make_shared<HeldBytes>();
  std::unique_ptr<parquet::ParquetFileWriter> file_;
  parquet::RowGroupWriter* group_ = nullptr;
};

}  // namespace

std::unique_ptr<ParquetEncoder> encode_with_arrow(const std::vector<ParquetTarget>& columns) {
  return std::make_unique<ArrowEncoder>(columns);
}

}  // namespace freshet::io
