#include <arrow/array/array_binary.h>
#include <arrow/ipc/writer.h>
#include <arrow/util/compression.h>
#include <arrow/util/thread_pool.h>
#include <parquet/arrow/writer.h>

#include <future>
#include <unordered_set>

#include "arrow_module/bridge.hpp"

namespace samovar::arrow_module {
namespace {

using Rows = std::shared_ptr<arrow::RecordBatch>;

class Output final : public arrow::io::OutputStream {
 public:
  explicit Output(ByteSink& sink) : sink_(sink) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Write(const void* bytes, int64_t size) override {
    if (is_given_up) return arrow::Status::OK();
    position_ += size;
    return guarded([&] { sink_.write({static_cast<const char*>(bytes), static_cast<size_t>(size)}); });
  }

  // Arrow's destructors write a footer, which would make the file of a failed run look complete.
  bool is_given_up = false;

 private:
  ByteSink& sink_;
  int64_t position_ = 0;
};

// Gathers rows into chunks whose ends depend only on the values, so that a file's bytes never depend on the batches.
class ChunkWriter : public FileWriter {
 public:
  ChunkWriter(ByteSink& sink, const Layout& layout)
      : schema_(from_layout(layout)), output_(std::make_shared<Output>(sink)) {}

  void write(const Array& array) final {
    constexpr int64_t step = 256, most_rows = 32 << 10, most_bytes = 4 << 20;
    const Rows rows = from_array(array, schema_);
    int64_t taken = 0;
    for (int64_t row = 0; row < rows->num_rows();) {
      const int64_t count = std::min(step - (rows_ % step), rows->num_rows() - row);
      bytes_ += size_of(*rows, row, count);
      rows_ += count;
      row += count;
      if (rows_ % step != 0 || (rows_ < most_rows && bytes_ < most_bytes)) continue;
      pending_.push_back(rows->Slice(taken, row - taken));
      taken = row;
      flush();
    }
    if (taken < rows->num_rows()) pending_.push_back(rows->Slice(taken));
  }

  void close() final {
    if (!pending_.empty()) flush();
    if (writing_.valid()) writing_.get();
    finish();
  }

 protected:
  virtual void write_chunk(const arrow::RecordBatch& rows, int64_t bytes) = 0;
  virtual void finish() = 0;
  // For the destructor of a derived class, whose members the last chunk may still use.
  void give_up() {
    writing_ = {};
    output_->is_given_up = true;
  }

  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<Output> output_;

 private:
  static int64_t size_of(const arrow::RecordBatch& rows, int64_t first, int64_t count) {
    int64_t bytes = 0;
    for (const auto& column : rows.column_data()) {
      if (arrow::is_binary_like(column->type->id())) {
        const auto* offsets = column->GetValues<int32_t>(1) + first;
        bytes += offsets[count] - offsets[0] + (4 * count);
      } else {
        bytes += count * std::max(column->type->byte_width(), 1);
      }
    }
    return bytes;
  }

  // The next chunk is gathered while this one is encoded.
  void flush() {
    Rows rows = value_of(arrow::ConcatenateRecordBatches(std::exchange(pending_, {}), pool()));
    if (writing_.valid()) writing_.get();
    writing_ =
        std::async(std::launch::async, [this, rows = std::move(rows), bytes = bytes_] { write_chunk(*rows, bytes); });
    rows_ = bytes_ = 0;
  }

  std::vector<Rows> pending_;
  std::future<void> writing_;
  int64_t rows_ = 0, bytes_ = 0;
};

arrow::Compression::type compression_of(Codec codec, FileFormat format) {
  using enum arrow::Compression::type;
  const std::array codecs = {UNCOMPRESSED, SNAPPY, GZIP, ZSTD, format == FileFormat::Ipc ? LZ4_FRAME : LZ4};
  return codecs.at(static_cast<size_t>(codec));
}

// Then its dictionary would cost time and room, and most likely be given up.
bool hardly_repeats(const arrow::Array& column) {
  constexpr int64_t sample = 8192;
  const int width = column.type()->byte_width();
  const auto* texts = dynamic_cast<const arrow::BinaryArray*>(&column);
  if (column.length() < sample || (texts == nullptr && width <= 0)) return false;
  std::unordered_set<std::string_view> values(sample);
  size_t count = 0;
  for (int64_t row = 0; row < sample; ++row) {
    if (column.IsNull(row)) continue;
    const auto* fixed = column.data()->GetValues<char>(1, (column.offset() + row) * std::max(width, 0));
    values.insert(texts != nullptr ? texts->GetView(row) : std::string_view(fixed, width));
    ++count;
  }
  return count > sample / 4 && values.size() > count * 95 / 100;
}

class ParquetWriter final : public ChunkWriter {
 public:
  ParquetWriter(ByteSink& sink, const Layout& layout, const FileOptions& options)
      : ChunkWriter(sink, layout),
        options_(options),
        threads_(value_of(arrow::internal::ThreadPool::Make(static_cast<int>(options.threads)))) {}
  ~ParquetWriter() override { give_up(); }

 private:
  void open(const arrow::RecordBatch* first) {
    const bool has_nanos = std::ranges::any_of(schema_->fields(), [](const auto& field) {
      const auto* time = dynamic_cast<const arrow::TimestampType*>(field->type().get());
      return time != nullptr && time->unit() == arrow::TimeUnit::NANO;
    });
    parquet::WriterProperties::Builder properties;
    properties.memory_pool(pool())
        ->compression(compression_of(options_.codec, FileFormat::Parquet))
        ->version(options_.has_new_pages || has_nanos ? parquet::ParquetVersion::PARQUET_2_6
                                                      : parquet::ParquetVersion::PARQUET_1_0)
        ->data_page_version(options_.has_new_pages ? parquet::ParquetDataPageVersion::V2
                                                   : parquet::ParquetDataPageVersion::V1)
        ->data_pagesize(options_.page_bytes)
        ->dictionary_pagesize_limit(options_.dictionary_bytes)
        ->enable_page_checksum();
    if (!options_.has_dictionaries) properties.disable_dictionary();
    for (int i = 0; first != nullptr && options_.has_dictionaries && i < first->num_columns(); ++i) {
      if (hardly_repeats(*first->column(i))) properties.disable_dictionary(first->column_name(i));
    }
    if (options_.has_integer_decimals) properties.enable_store_decimal_as_integer();
    parquet::ArrowWriterProperties::Builder conversions;
    conversions.set_use_threads(true)->set_executor(threads_.get());
    if (options_.has_int96_times) conversions.enable_deprecated_int96_timestamps();
    writer_ =
        value_of(parquet::arrow::FileWriter::Open(*schema_, pool(), output_, properties.build(), conversions.build()));
  }

  void write_chunk(const arrow::RecordBatch& rows, int64_t bytes) override {
    if (!writer_) open(&rows);
    if (group_bytes_ >= options_.group_bytes) {
      check(writer_->NewBufferedRowGroup());
      group_bytes_ = 0;
    }
    group_bytes_ += bytes;
    check(writer_->WriteRecordBatch(rows));
  }

  void finish() override {
    if (!writer_) open(nullptr);
    check(writer_->Close());
  }

  FileOptions options_;
  int64_t group_bytes_ = 0;
  std::shared_ptr<arrow::internal::ThreadPool> threads_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

class IpcWriter final : public ChunkWriter {
 public:
  IpcWriter(ByteSink& sink, const Layout& layout, const FileOptions& options) : ChunkWriter(sink, layout) {
    auto settings = arrow::ipc::IpcWriteOptions::Defaults();
    settings.memory_pool = pool();
    settings.use_threads = false;
    settings.codec = value_of(arrow::util::Codec::Create(compression_of(options.codec, FileFormat::Ipc)));
    writer_ = value_of(arrow::ipc::MakeFileWriter(output_, schema_, settings));
  }
  ~IpcWriter() override { give_up(); }

 private:
  void write_chunk(const arrow::RecordBatch& rows, int64_t /*bytes*/) override {
    check(writer_->WriteRecordBatch(rows));
  }
  void finish() override { check(writer_->Close()); }

  std::shared_ptr<arrow::ipc::RecordBatchWriter> writer_;
};

}  // namespace

std::unique_ptr<FileWriter> write_file(ByteSink& sink, const Layout& layout, const FileOptions& options) {
  if (options.format == FileFormat::Ipc) return std::make_unique<IpcWriter>(sink, layout, options);
  return std::make_unique<ParquetWriter>(sink, layout, options);
}

}  // namespace samovar::arrow_module
