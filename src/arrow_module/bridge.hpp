#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/ipc/options.h>
#include <arrow/record_batch.h>
#include <arrow/result.h>

#include "formats/arrow/module.hpp"

// Between Arrow's C++ classes and what the engine sees of them.
namespace samovar::arrow_module {

// Carries an exception of the engine's through Arrow's code, for check() to throw again.
arrow::Status guarded(const std::function<void()>& work);
void check(const arrow::Status& status);
template <class T>
T value_of(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

// The engine's allocator, so that memory that one frees serves the other.
inline arrow::MemoryPool* pool() { return arrow::system_memory_pool(); }
arrow::ipc::IpcReadOptions ipc_options();
// IPC is not checked as it is read, so this does it.
std::unique_ptr<Reader> checked_reader(std::shared_ptr<arrow::RecordBatchReader> batches);

Layout to_layout(const arrow::Schema& schema);
Array to_array(const arrow::RecordBatch& batch);
std::shared_ptr<arrow::Schema> from_layout(const Layout& layout);
std::shared_ptr<arrow::RecordBatch> from_array(const Array& array, std::shared_ptr<arrow::Schema> schema);

std::unique_ptr<Reader> read_stream(ByteSource& source);
std::unique_ptr<StreamEncoder> encode_stream(const Layout& layout);
std::unique_ptr<TableFile> open_file(const std::string& path, FileFormat format);
std::unique_ptr<FileWriter> write_file(ByteSink& sink, const Layout& layout, const FileOptions& options);

}  // namespace samovar::arrow_module
