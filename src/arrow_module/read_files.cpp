#include <arrow/array/array_base.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>

#include "arrow_module/bridge.hpp"

namespace samovar::arrow_module {
namespace {

class ParquetColumn final : public Reader {
 public:
  ParquetColumn(std::shared_ptr<parquet::arrow::FileReader> file, std::shared_ptr<arrow::RecordBatchReader> reader,
                std::shared_ptr<arrow::Schema> schema)
      : file_(std::move(file)), reader_(std::move(reader)), schema_(std::move(schema)) {}

  Layout layout() const override { return to_layout(*schema_); }
  Array next() override {
    const std::shared_ptr<arrow::RecordBatch> batch = value_of(reader_->Next());
    return batch ? to_array(*batch) : nullptr;
  }

 private:
  std::shared_ptr<parquet::arrow::FileReader> file_;
  std::shared_ptr<arrow::RecordBatchReader> reader_;
  std::shared_ptr<arrow::Schema> schema_;
};

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const parquet::arrow::SchemaField& child : field.children) add_leaves(child, leaves);
}

bool is_all_dictionary(const parquet::ColumnChunkMetaData& chunk) {
  const auto is_plain_data = [](const parquet::PageEncodingStats& pages) {
    return pages.page_type != parquet::PageType::DICTIONARY_PAGE &&
           pages.encoding != parquet::Encoding::RLE_DICTIONARY && pages.encoding != parquet::Encoding::PLAIN_DICTIONARY;
  };
  return chunk.has_dictionary_page() && std::ranges::none_of(chunk.encoding_stats(), is_plain_data);
}

class ParquetFile final : public TableFile {
 public:
  explicit ParquetFile(const std::shared_ptr<arrow::io::RandomAccessFile>& file) {
    constexpr int64_t read_size = 256 << 10;
    parquet::ReaderProperties properties(pool());
    properties.enable_buffered_stream();
    properties.set_buffer_size(read_size);
    properties.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties conversions;
    conversions.set_pre_buffer(false);
    conversions.set_smallest_decimal_enabled(true);
    // Nanoseconds would wrap round outside the years 1677 to 2262.
    conversions.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    auto reader = parquet::ParquetFileReader::Open(file, properties);
    metadata_ = reader->metadata();
    conversions.set_batch_size(rows_at_a_time());
    plain_ = value_of(parquet::arrow::FileReader::Make(pool(), std::move(reader), conversions));
    for (int leaf = 0; leaf < metadata_->num_columns(); ++leaf) conversions.set_read_dictionary(leaf, true);
    indexed_ = value_of(parquet::arrow::FileReader::Make(
        pool(), parquet::ParquetFileReader::Open(file, properties, metadata_), conversions));
  }

  Layout layout() const override {
    arrow::FieldVector fields;
    for (const parquet::arrow::SchemaField& field : plain_->manifest().schema_fields) fields.push_back(field_of(field));
    return to_layout(arrow::Schema(fields));
  }

  size_t groups() const override { return metadata_->num_row_groups(); }
  std::optional<uint64_t> rows_in(size_t group) const override {
    return metadata_->RowGroup(static_cast<int>(group))->num_rows();
  }

  std::vector<std::unique_ptr<Reader>> read(size_t number, const std::vector<int>& columns) const override {
    const auto group = static_cast<int>(number);
    const auto chunks = metadata_->RowGroup(group);
    std::vector<std::unique_ptr<Reader>> readers;
    for (const int column : columns) {
      std::vector<int> leaves;
      add_leaves(plain_->manifest().schema_fields[column], leaves);
      const bool is_flat = plain_->manifest().schema_fields[column].is_leaf();
      const auto& file = is_flat && is_all_dictionary(*chunks->ColumnChunk(leaves.front())) ? indexed_ : plain_;
      readers.push_back(
          std::make_unique<ParquetColumn>(file, value_of(file->GetRecordBatchReader({group}, leaves)),
                                          arrow::schema({field_of(file->manifest().schema_fields[column])})));
    }
    return readers;
  }

 private:
  // A usual row group is read at once, and a larger one in pieces.
  int64_t rows_at_a_time() const {
    constexpr int64_t most_rows = 128 << 10, most_bytes = 16 << 20;
    int64_t row_bytes = 8 * (1 + int64_t{metadata_->num_columns()});
    for (int group = 0; group < metadata_->num_row_groups(); ++group) {
      const auto rows = metadata_->RowGroup(group);
      row_bytes = std::max(row_bytes, rows->total_byte_size() / std::max<int64_t>(rows->num_rows(), 1));
    }
    return std::clamp<int64_t>(most_bytes / row_bytes, 1, most_rows);
  }

  // Hive, Spark and PDI mean an instant by INT96, where Arrow sees a time without a zone.
  std::shared_ptr<arrow::Field> field_of(const parquet::arrow::SchemaField& field) const {
    const bool is_int96 =
        field.is_leaf() && metadata_->schema()->Column(field.column_index)->physical_type() == parquet::Type::INT96;
    return is_int96 ? field.field->WithType(arrow::timestamp(arrow::TimeUnit::MICRO, "UTC")) : field.field;
  }

  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::shared_ptr<parquet::arrow::FileReader> plain_, indexed_;
};

// The file form or the stream form. It is one group.
class IpcFile final : public TableFile {
 public:
  explicit IpcFile(std::shared_ptr<arrow::io::RandomAccessFile> file) : file_(std::move(file)) {}

  Layout layout() const override { return open({})->layout(); }
  size_t groups() const override { return 1; }
  std::optional<uint64_t> rows_in(size_t /*group*/) const override { return std::nullopt; }

  std::vector<std::unique_ptr<Reader>> read(size_t /*group*/, const std::vector<int>& columns) const override {
    std::vector<std::unique_ptr<Reader>> readers;
    readers.push_back(open(columns.empty() ? std::vector{0} : columns));
    return readers;
  }

 private:
  std::unique_ptr<Reader> open(std::vector<int> columns) const {
    constexpr std::string_view file_mark = "ARROW1", end_marker("\xFF\xFF\xFF\xFF\0\0\0\0", 8);
    const auto bytes_at = [&](int64_t offset, size_t size) {
      return value_of(file_->ReadAt(offset, static_cast<int64_t>(size)))->ToString();
    };
    arrow::ipc::IpcReadOptions options = ipc_options();
    options.included_fields = std::move(columns);
    const int64_t size = value_of(file_->GetSize());
    if (size < std::ssize(end_marker)) throw std::runtime_error("it is too short to be an Arrow file");
    if (bytes_at(0, file_mark.size()) != file_mark) {
      if (bytes_at(size - std::ssize(end_marker), end_marker.size()) != end_marker)
        throw std::runtime_error("it is cut short, or is no Arrow file or stream");
      return checked_reader(value_of(arrow::ipc::RecordBatchStreamReader::Open(
          value_of(arrow::io::RandomAccessFile::GetStream(file_, 0, size)), options)));
    }
    const auto reader = value_of(arrow::ipc::RecordBatchFileReader::Open(file_, options));
    auto next = [reader, index = 0]() mutable -> arrow::Result<std::shared_ptr<arrow::RecordBatch>> {
      if (index == reader->num_record_batches()) return nullptr;
      return reader->ReadRecordBatch(index++);
    };
    return checked_reader(
        value_of(arrow::RecordBatchReader::MakeFromIterator(arrow::MakeFunctionIterator(next), reader->schema())));
  }

  std::shared_ptr<arrow::io::RandomAccessFile> file_;
};

}  // namespace

std::unique_ptr<TableFile> open_file(const std::string& path, FileFormat format) {
  const auto file = value_of(arrow::io::ReadableFile::Open(path, pool()));
  if (format == FileFormat::Ipc) return std::make_unique<IpcFile>(file);
  return std::make_unique<ParquetFile>(file);
}

}  // namespace samovar::arrow_module
