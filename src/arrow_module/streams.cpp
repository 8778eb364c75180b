#include <arrow/buffer.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>

#include "arrow_module/bridge.hpp"

namespace samovar::arrow_module {
namespace {

class Input final : public arrow::io::InputStream {
 public:
  explicit Input(ByteSource& source) : source_(source) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<int64_t> Tell() const override { return position_; }

  // Arrow would take the end of the bytes for the end of the stream, and so a writer's crash for success.
  arrow::Result<int64_t> Read(int64_t size, void* out) override {
    ARROW_RETURN_NOT_OK(guarded([&] {
      for (int64_t done = 0; done < size;) {
        const size_t count = source_.read(static_cast<char*>(out) + done, size - done);
        if (count == 0) throw std::runtime_error("it ends early, so it is cut short or no Arrow stream");
        done += static_cast<int64_t>(count);
      }
    }));
    position_ += size;
    return size;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer, arrow::AllocateBuffer(size, pool()));
    ARROW_RETURN_NOT_OK(Read(size, buffer->mutable_data()));
    return buffer;
  }

 private:
  ByteSource& source_;
  int64_t position_ = 0;
};

class CheckedReader final : public Reader {
 public:
  explicit CheckedReader(std::shared_ptr<arrow::RecordBatchReader> reader) : reader_(std::move(reader)) {}

  Layout layout() const override { return to_layout(*reader_->schema()); }

  Array next() override {
    const std::shared_ptr<arrow::RecordBatch> batch = value_of(reader_->Next());
    if (!batch) return nullptr;
    check(batch->ValidateFull());
    return to_array(*batch);
  }

 private:
  std::shared_ptr<arrow::RecordBatchReader> reader_;
};

class Encoder final : public StreamEncoder {
 public:
  explicit Encoder(const Layout& layout) : schema_(from_layout(layout)) {}

  std::string start() const override { return value_of(arrow::ipc::SerializeSchema(*schema_))->ToString(); }

  std::string encode(const Array& rows) const override {
    auto options = arrow::ipc::IpcWriteOptions::Defaults();
    options.memory_pool = pool();
    return value_of(arrow::ipc::SerializeRecordBatch(*from_array(rows, schema_), options))->ToString();
  }

 private:
  std::shared_ptr<arrow::Schema> schema_;
};

}  // namespace

arrow::ipc::IpcReadOptions ipc_options() {
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.memory_pool = pool();
  options.use_threads = false;
  return options;
}

std::unique_ptr<Reader> checked_reader(std::shared_ptr<arrow::RecordBatchReader> batches) {
  return std::make_unique<CheckedReader>(std::move(batches));
}

std::unique_ptr<Reader> read_stream(ByteSource& source) {
  return checked_reader(
      value_of(arrow::ipc::RecordBatchStreamReader::Open(std::make_shared<Input>(source), ipc_options())));
}

std::unique_ptr<StreamEncoder> encode_stream(const Layout& layout) { return std::make_unique<Encoder>(layout); }

}  // namespace samovar::arrow_module
