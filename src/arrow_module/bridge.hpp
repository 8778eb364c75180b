#pragma once

#include <arrow/io/interfaces.h>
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

Layout to_layout(const arrow::Schema& schema);
Array to_array(const arrow::RecordBatch& batch);
std::shared_ptr<arrow::Schema> from_layout(const Layout& layout);
std::shared_ptr<arrow::RecordBatch> from_array(const Array& array, std::shared_ptr<arrow::Schema> schema);

std::unique_ptr<Reader> read_stream(ByteSource& source);
std::unique_ptr<StreamEncoder> encode_stream(const Layout& layout);

}  // namespace samovar::arrow_module
