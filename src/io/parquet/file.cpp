// Opens a file, and says what its footer declares.

#include <arrow/io/file.h>
#include <arrow/memory_pool.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>

#include <stdexcept>

#include "io/parquet/module.hpp"

namespace freshet::io {
namespace {

using FieldKind = ParquetField::Kind;

/// Pages are about a megabyte, and a row group may be far more than memory.
constexpr std::int64_t kStreamBufferBytes = std::int64_t{32} << 10;

/// Refuses the sizes that a damaged page may declare.
class CappedPool final : public arrow::ProxyMemoryPool {
 public:
  CappedPool() : ProxyMemoryPool(arrow::system_memory_pool()) {}

  arrow::Status Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** out) override {
    return size > kLargest ? refusal(size) : ProxyMemoryPool::Allocate(size, alignment, out);
  }
  arrow::Status Reallocate(std::int64_t old_size, std::int64_t size, std::int64_t alignment,
                           std::uint8_t** out) override {
    return size > kLargest ? refusal(size) : ProxyMemoryPool::Reallocate(old_size, size, alignment, out);
  }

 private:
  static constexpr std::int64_t kLargest = std::int64_t{1} << 30;

  static arrow::Status refusal(std::int64_t size) {
    return arrow::Status::Invalid("a page declares ", size, " bytes, and the limit is 1 GB");
  }
};

std::int64_t nanoseconds_in(parquet::LogicalType::TimeUnit::unit unit) {
  using Unit = parquet::LogicalType::TimeUnit;
  return unit == Unit::MILLIS ? 1'000'000 : (unit == Unit::MICROS ? 1000 : 1);
}

ParquetField field_of(const parquet::schema::Node& node) {
  const auto field = [&](FieldKind kind, const char* holds, int scale = 0, std::int64_t unit = 0) {
    return ParquetField{node.name(), kind, holds, scale, unit};
  };
  if (node.is_group() || node.is_repeated()) return field(FieldKind::kOther, "lists, maps or structs");
  const parquet::Type::type type = static_cast<const parquet::schema::PrimitiveNode&>(node).physical_type();
  const parquet::LogicalType& logical = *node.logical_type();
  const bool whole = type == parquet::Type::INT32 || type == parquet::Type::INT64;

  if (type == parquet::Type::BOOLEAN) return field(FieldKind::kOther, "booleans");
  if (type == parquet::Type::INT96) return field(FieldKind::kInstant, "timestamps", 0, 1000);
  if (type == parquet::Type::FLOAT || type == parquet::Type::DOUBLE || logical.is_float16())
    return field(FieldKind::kReal, "floating-point numbers");
  if (logical.is_decimal()) {
    const int scale = static_cast<const parquet::DecimalLogicalType&>(logical).scale();
    if (scale != 0) return field(FieldKind::kDecimal, "decimals with a fraction", scale);
    return field(whole ? FieldKind::kSigned : FieldKind::kDecimal, "decimals");
  }
  if (logical.is_timestamp()) {
    const auto unit = static_cast<const parquet::TimestampLogicalType&>(logical).time_unit();
    return field(FieldKind::kInstant, "timestamps", 0, nanoseconds_in(unit));
  }
  if (logical.is_date()) return field(FieldKind::kInstant, "dates", 0, 86'400'000'000'000);
  if (logical.is_time()) return field(FieldKind::kOther, "times of day");
  if (logical.is_interval()) return field(FieldKind::kOther, "intervals");
  if (!whole) return field(FieldKind::kText, "text");
  const bool is_unsigned =
      logical.is_int() && !static_cast<const parquet::IntLogicalType&>(logical).is_signed();
  return field(is_unsigned ? FieldKind::kUnsigned : FieldKind::kSigned, "integers");
}

class ArrowFile final : public ParquetFile {
 public:
  explicit ArrowFile(const std::string& path) {
    PARQUET_ASSIGN_OR_THROW(const auto input, arrow::io::ReadableFile::Open(path, &pool_));
    PARQUET_ASSIGN_OR_THROW(bytes, input->GetSize());
    parquet::ReaderProperties properties(&pool_);
    properties.enable_buffered_stream();
    properties.set_buffer_size(kStreamBufferBytes);
    properties.set_page_checksum_verification(true);
    reader_ = parquet::ParquetFileReader::Open(input, properties);
    const parquet::FileMetaData& footer = *reader_->metadata();
    read_schema(*footer.schema());
    read_groups(footer);
  }

  std::unique_ptr<ParquetCursor> cursor(std::size_t field) const override {
    return make_arrow_cursor(*reader_, pool_, leaves_[field], fields[field]);
  }

 private:
  void read_schema(const parquet::SchemaDescriptor& schema) {
    const parquet::schema::GroupNode& root = *schema.group_node();
    for (int i = 0; i < root.field_count(); ++i) fields.push_back(field_of(*root.field(i)));
    leaves_.resize(fields.size(), -1);
    // Names may repeat, so leaves are matched by their nodes.
    for (int leaf = 0, i = 0; leaf < schema.num_columns(); ++leaf) {
      while (root.field(i).get() != schema.GetColumnRoot(leaf)) ++i;
      leaves_[static_cast<std::size_t>(i)] = leaf;
    }
  }

  void read_groups(const parquet::FileMetaData& footer) {
    std::int64_t left = footer.num_rows();
    for (int i = 0; i < footer.num_row_groups(); ++i) {
      const std::unique_ptr<parquet::RowGroupMetaData> group = footer.RowGroup(i);
      const std::int64_t rows = group->num_rows();
      if (rows < 0 || rows > left) throw std::runtime_error("the row groups hold more rows than the file");
      if (rows > 0 && left == footer.num_rows()) measure_fields(*group);
      left -= rows;
      group_rows.push_back(static_cast<std::uint64_t>(rows));
    }
    if (left != 0) throw std::runtime_error("the row groups hold fewer rows than the file");
  }

  void measure_fields(const parquet::RowGroupMetaData& group) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].kind != FieldKind::kText) continue;
      fields[i].bytes_per_row =
          static_cast<double>(group.ColumnChunk(leaves_[i])->total_uncompressed_size()) /
          static_cast<double>(group.num_rows());
    }
  }

  mutable CappedPool pool_;
  std::unique_ptr<parquet::ParquetFileReader> reader_;
  std::vector<int> leaves_;
};

}  // namespace

std::unique_ptr<ParquetFile> open_with_arrow(const std::string& path) {
  return std::make_unique<ArrowFile>(path);
}

}  // namespace freshet::io
