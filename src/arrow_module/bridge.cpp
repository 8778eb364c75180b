#include "arrow_module/bridge.hpp"

#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>

#include "formats/arrow/released.hpp"

namespace samovar::arrow_module {
namespace {

struct Thrown final : arrow::StatusDetail {
  const char* type_id() const override { return "samovar"; }
  std::string ToString() const override { return {}; }

  std::exception_ptr exception = std::current_exception();
};

}  // namespace

arrow::Status guarded(const std::function<void()>& work) {
  try {
    work();
    return arrow::Status::OK();
  } catch (...) {
    return arrow::Status::IOError("").WithDetail(std::make_shared<Thrown>());
  }
}

void check(const arrow::Status& status) {
  if (status.ok()) return;
  if (const auto thrown = std::dynamic_pointer_cast<Thrown>(status.detail())) std::rethrow_exception(thrown->exception);
  throw std::runtime_error(status.message() + (status.detail() ? ": " + status.detail()->ToString() : ""));
}

Layout to_layout(const arrow::Schema& schema) {
  Layout layout = released_at_end(ArrowSchema{});
  check(arrow::ExportSchema(schema, layout.get()));
  return layout;
}

Array to_array(const arrow::RecordBatch& batch) {
  Array array = released_at_end(ArrowArray{});
  check(arrow::ExportRecordBatch(batch, array.get()));
  return array;
}

std::shared_ptr<arrow::Schema> from_layout(const Layout& layout) { return value_of(arrow::ImportSchema(layout.get())); }

std::shared_ptr<arrow::RecordBatch> from_array(const Array& array, std::shared_ptr<arrow::Schema> schema) {
  return value_of(arrow::ImportRecordBatch(array.get(), std::move(schema)));
}

extern "C" [[gnu::visibility("default")]] const Functions samovar_arrow_functions{read_stream, encode_stream, open_file,
                                                                                  write_file};

}  // namespace samovar::arrow_module
